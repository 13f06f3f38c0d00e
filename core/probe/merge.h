#pragma once

#include "core/probe/findings.h"

namespace dieshot {

/// Joins the backends' views into one device per card, by UUID and then by PCI address, never by index.
/// The result does not depend on the order of `findings`. Its time is left unset.
Snapshot mergeFindings(QList<BackendFindings> findings);

} // namespace dieshot
