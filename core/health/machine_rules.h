#pragma once

#include "core/health/rule.h"

namespace dieshot::health {

struct MachineRule
{
    const char* id;
    const char* title;
    Judgement (*judge)(const Snapshot&, const MachineRecord&);
    /// As in Rule.
    const char* problem = nullptr;
};

/// The rules about the machine as a whole.
std::span<const MachineRule> machineRules();

/// Whether the rules for cards are made for that device.
bool isExamined(const Device& device);

} // namespace dieshot::health
