#pragma once

#include "core/present/badges.h"

#include <QWidget>

namespace dieshot {

class Pill;

QColor colourOf(Concern concern, const QPalette& palette);

/// A device's condition in a few words, each on a pill whose colour says how much it matters.
class BadgeRow : public QWidget
{
    Q_OBJECT

public:
    BadgeRow();

    void setBadges(const QList<Badge>& badges);

private:
    QList<Pill*> m_pills;
};

} // namespace dieshot
