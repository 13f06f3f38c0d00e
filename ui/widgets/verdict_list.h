#pragma once

#include "core/present/badges.h"
#include "core/present/findings.h"
#include "ui/base/panel.h"

class QLabel;

namespace dieshot {

class VerdictRow;

/// Answers in full sentences, each under a badge. It hides while it has nothing to say.
class VerdictList : public Panel
{
    Q_OBJECT

public:
    struct Entry
    {
        Badge badge;
        QString title;
        QString where;
        QString text;
        QString advice;
    };

    VerdictList();

    void setEntries(const QString& heading, const QList<Entry>& entries);

    static Entry entryOf(const health::FindingGroup& group);

private:
    QLabel* m_heading;
    QList<VerdictRow*> m_rows;
};

} // namespace dieshot
