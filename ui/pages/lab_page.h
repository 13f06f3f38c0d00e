#pragma once

#include "core/present/lab_rows.h"
#include "ui/pages/page.h"

class QCheckBox;
class QPushButton;
class QSpinBox;

namespace dieshot {

class SectionTable;

/// Every GPU of every live host in one table, and the way to a free one.
class LabPage : public Page
{
    Q_OBJECT

public:
    explicit LabPage(Workspace& workspace);

    bool suits(const QList<Selection>& selections) const override;
    void present(const PageContext& context) override;
    bool search(const QString& text, WithoutMatch otherwise) override;
    void restore(const QSettings& settings) override;
    void remember(QSettings& settings) const override;

Q_SIGNALS:
    void chosen(const dieshot::Selection& selection);
    void hostsWanted();

private:
    struct HostRows
    {
        DocumentId id = {};
        qint64 revision = 0;
        QList<LabRow> rows = {};
    };

    void updateRows();
    void showRows();
    void open(const QModelIndex& index);
    void updateAlert();
    double leastBytes() const;

    Workspace* m_workspace;
    QCheckBox* m_showsOnlyFree;
    QSpinBox* m_gigabytes;
    QPushButton* m_alert;
    SectionTable* m_table;
    QList<HostRows> m_hosts;
};

} // namespace dieshot
