#pragma once

#include "core/importers/transcript.h"

namespace dieshot::importers {

/// The cards are keyed by rocm-smi's numbers, and their fields have the names of its JSON.
Transcript transcriptOfRocmCards(const QMap<uint, Field>& cards, const QString& driver);
/// Adds one card, whose fields have the names of amd-smi's JSON.
void addAmdSmiCard(Transcript& transcript, const Field& card);

} // namespace dieshot::importers
