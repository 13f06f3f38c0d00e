#pragma once

#include <span>

namespace dieshot {

/// The main loop of a worker process. It answers its supervisor's requests until the supervisor goes.
/// `arguments` are those after "worker". Returns only if they are not a supervisor's.
void serveSupervisor(std::span<char*> arguments);

} // namespace dieshot
