#pragma once

#include "core/present/section.h"
#include "core/text/plain_text.h"

/// Draws sections as text, Markdown and CSV. Whatever a cell holds stays text in each of them.
namespace dieshot {

struct TextLayout
{
    /// By how many steps the title is indented. The rows stand one step further in, if the title is shown.
    int depth = 0;
    bool showsTitle = true;
    bool showsHeadings = true;
    /// For a table whose warning rows are those that `doctor` warns of. No other may have a problem's colour.
    bool coloursWarnings = false;
};

/// Adds the section after an empty line. One with neither rows nor notes adds nothing.
void renderText(TextOutput& out, const Section& section, TextLayout layout = {});
TextOutput renderText(const QList<Section>& sections, TextLayout layout = {});

/// Sections without rows are left out, but for their notes.
QString renderMarkdown(const QList<Section>& sections);

/// The headings and the rows, with values in base units where the cells have them.
QByteArray renderCsv(const Section& section);

} // namespace dieshot
