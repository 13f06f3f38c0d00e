#include "core/report/report_options.h"

namespace dieshot {

QList<ReportPart> allReportParts()
{
    QList<ReportPart> parts;
    for (size_t place = 0; place < Names<ReportPart>::all.size(); ++place)
        parts << static_cast<ReportPart>(place);
    return parts;
}

} // namespace dieshot
