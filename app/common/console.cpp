#include "app/common/console.h"

#include "core/inventory/address.h"
#include "core/inventory/records.h"
#include "core/text/plain_text.h"

#include <cstdio>

namespace dieshot {

void tell(const QString& message)
{
    std::ignore = std::fputs(
        ("dieshot: " + printable(inventory::withoutPasswords(message)) + u'\n').toUtf8().constData(), stderr);
}

int runMain(const std::function<ExitStatus()>& body)
{
    try {
        return static_cast<int>(body());
    } catch (const Fatal& fatal) {
        tell(fatal.message());
        return static_cast<int>(fatal.status());
    } catch (const inventory::Error& error) {
        tell(error.message());
        return static_cast<int>(error.blame() == inventory::Error::Blame::Input ? ExitStatus::BadInput
                                                                                : ExitStatus::WorkFailed);
    }
}

} // namespace dieshot
