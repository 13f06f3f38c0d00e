#pragma once

#include "core/backends/stack/known_libraries.h"
#include "core/platform/program_pool.h"

/// Asks a library for its version in a process of its own, since loading one can crash or hang, and two copies
/// of one library cannot share a process.
namespace dieshot::stack {

/// Fills in the copy's version, or what went wrong, when the pool runs.
void queryLibrary(platform::ProgramPool& pool, const KnownLibrary& library, Installation& copy);

/// The main function of that process. `arguments` are those after "library-version". Returns only if they are wrong.
void answerLibraryQuery(std::span<char*> arguments);

} // namespace dieshot::stack
