#include "core/platform/interrupt.h"

#include <atomic>
#include <csignal>
#include <sys/eventfd.h>

namespace dieshot::platform {
namespace {

volatile std::sig_atomic_t wakeUpDescriptor = -1;
std::atomic_bool hasHadSignal = false;

void handleWith(void (*handler)(int))
{
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before = {};
        if (::sigaction(number, &action, &before) == 0 && number == SIGHUP
            && before.sa_handler == SIG_IGN) // Under nohup.
            ::sigaction(number, &before, nullptr);
    }
}

} // namespace

bool wasInterrupted()
{
    return hasHadSignal;
}

InterruptWatch::InterruptWatch(const std::function<void()>& then)
    : m_wakeUp(::eventfd(0, EFD_CLOEXEC)), m_notifier(m_wakeUp.number(), QSocketNotifier::Read)
{
    QObject::connect(&m_notifier, &QSocketNotifier::activated, [this, then] {
        m_notifier.setEnabled(false);
        then();
    });
    wakeUpDescriptor = m_wakeUp.number();
    handleWith([](int) {
        hasHadSignal = true;
        ::eventfd_write(wakeUpDescriptor, 1);
    });
}

InterruptWatch::~InterruptWatch()
{
    handleWith(SIG_DFL);
}

} // namespace dieshot::platform
