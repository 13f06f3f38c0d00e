#pragma once

#include "ui/pages/page.h"

class QLineEdit;

namespace dieshot {

class PropertyModel;

/// Every property of a device or machine, searchable.
class PropertiesPage : public Page
{
    Q_OBJECT

public:
    PropertiesPage();

    void present(const Subject& subject) override;
    void focusSearch();

private:
    PropertyModel* m_model;
    QLineEdit* m_search = nullptr;
};

} // namespace dieshot
