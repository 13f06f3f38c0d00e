#pragma once

#include <QMap>
#include <QString>

#include <optional>

namespace dieshot {

/// Prometheus's text format, which wants all of a metric's samples together, and no label set twice.
class Exposition
{
public:
    using Labels = QList<std::pair<QString, QString>>;

    /// A missing value and an empty label are left out.
    void add(const QString& name, const QString& help, bool isCounter, const Labels& labels,
             std::optional<double> value);
    QByteArray bytes() const;

private:
    struct Family
    {
        QString head;
        QMap<QString, double> samples;
    };

    QMap<QString, Family> m_families;
};

} // namespace dieshot
