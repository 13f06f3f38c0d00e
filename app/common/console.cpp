#include "app/common/console.h"

#include "core/inventory/store/address.h"
#include "core/inventory/store/records.h"
#include "core/model/redact.h"
#include "core/platform/files.h"

#include <atomic>
#include <cstdio>

namespace dieshot {

namespace {

std::atomic_bool masksMessages = false;

} // namespace

QByteArray forStandardOutput(const TextOutput& text)
{
    const QByteArray terminal = qgetenv("TERM");
    const bool hasColour = platform::standardOutputIsTerminal() && qEnvironmentVariableIsEmpty("NO_COLOR")
        && !terminal.isEmpty() && terminal != "dumb";
    return hasColour ? text.bytesInColour() : text.bytes();
}

void print(const TextOutput& text)
{
    if (const auto written = platform::writeStandardOutput(forStandardOutput(text)); !written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

void tell(const QString& message)
{
    const QString safe = inventory::withoutPasswords(message);
    std::ignore = std::fputs(
        ("dieshot: " + printable(masksMessages ? redactedMessage(safe) : safe) + u'\n').toUtf8().constData(), stderr);
}

void maskMessages()
{
    masksMessages = true;
}

bool areMessagesMasked()
{
    return masksMessages;
}

int runMain(const std::function<ExitStatus()>& body)
{
    try {
        return static_cast<int>(body());
    } catch (const Fatal& fatal) {
        tell(fatal.message());
        return static_cast<int>(fatal.status());
    } catch (const inventory::Error& error) {
        using enum inventory::Error::Kind;
        tell(error.message()
             + (error.kind() == AmbiguousDate ? QString("; say which with --dates dmy or --dates mdy") : QString()));
        return static_cast<int>(error.kind() == Store ? ExitStatus::WorkFailed : ExitStatus::BadInput);
    } catch (const std::bad_alloc&) {
        tell("there is not enough memory for this input");
        return static_cast<int>(ExitStatus::WorkFailed);
    }
}

} // namespace dieshot
