#include "app/common/options.h"

#include "app/common/exit_status.h"
#include "core/model/units.h"
#include "core/text/spelling.h"

#include <cmath>

namespace dieshot {
namespace {

[[noreturn]] void rejectValue(const QString& option, const QString& value, const QString& expected)
{
    reject(QString("%1: \"%2\" is not %3").arg(option, value, expected));
}

} // namespace

Option& Options::flag(const QString& name, bool& target, const QString& help)
{
    return add({name, {}, help, Option::Values::None, [&target](const QString&) { target = true; }});
}

Option& Options::text(const QString& name, QString& target, const QString& valueName, const QString& help)
{
    const auto store = [&target, name](const QString& value) {
        if (value.isEmpty())
            reject(name + " needs a value that is not empty");
        target = value;
    };
    return add({name, valueName, help, Option::Values::One, store});
}

Option& Options::argument(const QString& name, QString& target, const QString& help)
{
    Option& added = text(name, target, {}, help);
    added.isRequired = true;
    return added;
}

Option& Options::list(const QString& name, QStringList& target, const QString& valueName, const QString& help)
{
    return add({name, valueName, help, Option::Values::Many, [&target](const QString& value) { target << value; }});
}

Option& Options::choice(const QString& name, QString& target, const QStringList& known, const QString& help,
                        const QString& usual)
{
    const auto store = [&target, known, name](const QString& value) {
        if (!known.contains(value))
            reject(name + ": " + notOneOf(value, known));
        target = value;
    };
    const QString fallback = usual.isEmpty() ? QString() : QString(" (default: %1)").arg(usual);
    return add({name, "NAME", help + ": " + known.join(", ") + fallback, Option::Values::One, store, known});
}

Option& Options::choices(const QString& name, QStringList& target, const QStringList& known, const QString& help)
{
    const auto store = [&target, known, name](const QString& values) {
        for (const QString& value : values.split(u',')) {
            if (!known.contains(value.trimmed()))
                reject(name + ": " + notOneOf(value, known));
            target << value.trimmed();
        }
        target.removeDuplicates();
    };
    return add({name, "NAME,...", help + ": " + known.join(", "), Option::Values::Many, store, known});
}

Option& Options::count(const QString& name, int most, const std::function<void(int)>& store, const QString& help)
{
    const auto parse = [store, name, most](const QString& value) {
        const int number = value.toInt();
        if (number < 1 || number > most)
            rejectValue(name, value, QString("a whole number from 1 to %1").arg(most));
        store(number);
    };
    return add({name, "N", help, Option::Values::One, parse});
}

Option& Options::seconds(const QString& name, const std::function<void(double)>& store, const QString& help)
{
    const auto parse = [store, name](const QString& value) {
        constexpr double aDay = 86400;
        const double number = value.toDouble(); // Unlike the C library, Qt does not follow the locale here.
        if (std::isnan(number) || number < 0.001 || number > aDay)
            rejectValue(name, value, "a number of seconds from 0.001 to 86400");
        store(number);
    };
    return add({name, "SECONDS", help, Option::Values::One, parse});
}

Option& Options::size(const QString& name, const std::function<void(qint64)>& store, const QString& help)
{
    const auto parse = [store, name](const QString& value) {
        const auto bytes = parseSize(value);
        if (!bytes)
            rejectValue(name, value, "a size such as 4096, 64K or 1.5GiB");
        store(*bytes);
    };
    return add({name, "SIZE", help, Option::Values::One, parse});
}

Option& Options::named(const QString& name)
{
    return *std::ranges::find(m_all, name, &Option::name);
}

void Options::refuse(const QString& name, const QString& why)
{
    Option& option = named(name);
    option.isListed = false;
    option.store = [why](const QString&) { reject(why); };
}

void Options::group(const QString& heading, const std::function<void()>& addThem)
{
    const size_t before = m_all.size();
    addThem();
    for (size_t place = before; place < m_all.size(); ++place)
        m_all[place].heading = heading;
}

QList<Option> Options::listed() const
{
    QList<Option> offered;
    std::ranges::copy_if(m_all, std::back_inserter(offered), &Option::isListed);
    return offered;
}

} // namespace dieshot
