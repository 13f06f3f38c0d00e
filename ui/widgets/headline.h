#pragma once

#include "core/present/conclusions.h"

#include <QWidget>

class QLabel;

namespace dieshot {

/// A page's conclusion, beside a sign where it tells of a problem. It hides while it has no text.
class Headline : public QWidget
{
    Q_OBJECT

public:
    Headline();

    void setConclusion(const Conclusion& conclusion);
    QString text() const;

private:
    QLabel* m_sign;
    QLabel* m_text;
};

} // namespace dieshot
