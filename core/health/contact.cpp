#include "core/health/contact.h"

namespace dieshot::health {

Finding judgeContact(const Contact& contact)
{
    constexpr qint64 day = 86400;
    const auto finding = [](Severity severity, const QString& message, const QString& advice = {}) {
        return Finding{"machine.contact", severity, {}, message, advice};
    };
    const QString retire = "If the host is gone for good, retire it (`dieshot-cli inventory retire`)";
    const QString failure = QString("At the last scan attempt, %1, the host %2. The data shown is from %3")
                                .arg(contact.lastAttempt, contact.message, contact.lastSeen);
    switch (contact.state) {
    case Contact::State::ScanShowsFault:
        return finding(Severity::Failure,
                       QString("The last scan, %1, failed: %2").arg(contact.lastSeen, contact.message),
                       "Fix the fault, and scan the host again");
    case Contact::State::NoScan:
        return finding(Severity::Warning, failure, "Log in to the host, and try the vendor's tool there");
    case Contact::State::Unreachable:
        // A weekly scan that finds a workstation switched off once is a little over a week after the last.
        if (contact.secondsFailing >= 7 * day || contact.secondsUnseen > 7 * day + day / 2)
            return finding(Severity::Warning, failure, "Check that the host is running and on the network. " + retire);
        return finding(Severity::Info, failure, "The host may just be switched off; after a week this is a warning");
    case Contact::State::Scanned:
        break;
    }
    const QString seen = "The host was last scanned " + contact.lastSeen;
    return contact.secondsUnseen >= 30 * day
        ? finding(Severity::Warning, seen + ", so the data shown may be out of date", "Scan the host again. " + retire)
        : finding(Severity::Ok, seen);
}

} // namespace dieshot::health
