#pragma once

#include "core/platform/descriptor.h"

#include <QSocketNotifier>

#include <functional>

namespace dieshot::platform {

/// Whether an InterruptWatch has had its signal, for code that waits outside the event loop.
bool wasInterrupted();

/// While it lives, the first Ctrl-C, SIGTERM or hang-up calls `then` from the event loop instead of ending the process.
class InterruptWatch
{
public:
    explicit InterruptWatch(const std::function<void()>& then);
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;

private:
    Descriptor m_wakeUp;
    QSocketNotifier m_notifier;
};

} // namespace dieshot::platform
