#include "core/backends/common/attributes.h"

#include "core/model/catalog.h"

namespace dieshot {

Maybe<Value> interpretAttribute(const Key& key, int answer)
{
    if (key == "compute.mode"_key)
        return computeModeName(answer);
    const Unit unit = describe(key).unit;
    if (unit == Unit::Flag)
        return answer != 0;
    const bool needsToBePositive = unit == Unit::Hertz || unit == Unit::Bits;
    if (answer < 0 || (answer == 0 && needsToBePositive))
        return positive(answer);
    return unit == Unit::Hertz ? Value(units::fromKilo(answer)) : Value(answer);
}

QString computeModeName(int mode)
{
    static const QStringList names{"default", "exclusive thread", "prohibited", "exclusive process"};
    return names.value(mode, QString("mode %1").arg(mode));
}

QStringList namesOfBits(quint64 bits, const QStringList& names)
{
    QStringList set;
    for (const QString& name : names) {
        if ((bits & 1U) != 0)
            set << name;
        bits >>= 1U;
    }
    return set;
}

Maybe<double> positive(double number)
{
    return number > 0 ? Maybe<double>(number)
                      : unsupported(QString("The driver returns the placeholder %1").arg(number));
}

} // namespace dieshot
