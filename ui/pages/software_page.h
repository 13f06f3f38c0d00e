#pragma once

#include "ui/pages/page.h"

namespace dieshot {

class Banner;
class KeyedTreeModel;

/// A machine's drivers, toolkits, libraries, compilers and variables.
class SoftwarePage : public Page
{
    Q_OBJECT

public:
    SoftwarePage();

    void present(const Subject& subject) override;

private:
    Snapshot m_shown;
    Banner* m_notice;
    KeyedTreeModel* m_model;
};

} // namespace dieshot
