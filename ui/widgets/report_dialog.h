#pragma once

#include "ui/state/report_export.h"

#include <QDialog>
#include <QMap>

class QCheckBox;
class QPlainTextEdit;

namespace dieshot {

/// Asks for a report's note, its parts and whether to mask it. It deletes itself when it is closed.
class ReportDialog : public QDialog
{
    Q_OBJECT

public:
    ReportDialog(const QList<ReportPart>& offered, Masking masking, QWidget* parent);

    void accept() override;

Q_SIGNALS:
    void chosen(const dieshot::ReportOptions& options, dieshot::Masking masking);

private:
    static QString labelOf(ReportPart part);

    QPlainTextEdit* m_note;
    QMap<ReportPart, QCheckBox*> m_parts;
    QCheckBox* m_masks;
};

} // namespace dieshot
