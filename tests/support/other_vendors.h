#pragma once

#include "tests/support/fake_machine.h"

namespace dieshot::test {

inline const QString radeon = QStringLiteral("0000:c1:00.0");

/// An RX 7900 XTX, as the kernel and HIP see it.
void addRadeon(FakeMachine& machine, int hipVersion = 60342134);

/// Both stand-in Level Zero drivers behind the real loader, with its validation layer on.
void addIntelDrivers(FakeMachine& machine);

} // namespace dieshot::test
