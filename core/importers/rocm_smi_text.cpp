// The syntax of rocm-smi's text and CSV. Their values get the names that they have in its JSON.
#include "core/importers/amd_smi.h"
#include "core/importers/delimited.h"
#include "core/importers/tools.h"

namespace dieshot::importers {
namespace {

using NumberedCards = QMap<uint, Field>;

/// The words of a header or a row, of which some have spaces in them.
QStringList wordsOfRocmRow(const QString& line)
{
    static const QRegularExpression innerSpace(
        R"((?<=,) | (?=: )|(?<= :) |(?<=CLK) (?=OD)| (?=RAS\b|VER\b|\()|(?<=PARTITION) )");
    return line.simplified().remove(innerSpace).split(u' ');
}

/// The columns differ from release to release. `sensor` is the one that the header names for the temperature.
void takeConciseRow(Field& card, const QStringList& header, const QStringList& cells, const QString& sensor)
{
    static const QMap<QString, QString> names{{"AvgPwr", "Average Graphics Package Power (W)"},
                                              {"Power", "Average Graphics Package Power (W)"},
                                              {"PwrCap", "Max Graphics Package Power (W)"},
                                              {"SCLK", "sclk clock speed:"},
                                              {"MCLK", "mclk clock speed:"},
                                              {"Fan", "Fan speed (%)"},
                                              {"Perf", "Performance Level"},
                                              {"GPU%", "GPU use (%)"},
                                              {"DID", "Device ID"},
                                              {"Node", "Node ID"},
                                              {"NODE", "Node ID"},
                                              {"GFXVER", "GFX Version"},
                                              {"VBIOS", "VBIOS version"},
                                              {"BUS", "PCI Bus"}};
    static const QRegularExpression deviceId("0x[0-9a-f]+");
    for (qsizetype i = 1; i < header.size(); ++i) {
        const QString cell = cells[i].startsWith(u"None") ? QString("N/A") : cells[i];
        if (names.contains(header[i])) {
            card.add(names[header[i]], cell);
        } else if (header[i].startsWith(u"Temp")) {
            card.add(QString("Temperature (Sensor %1) (C)").arg(sensor), cell);
        } else if (header[i] == "IDs" || header[i].startsWith(u"[Model")) {
            card.add("Device ID", deviceId.match(cell).captured());
        } else if (header[i] == "Partitions") {
            card.add("Memory Partition", cell.section(u',', 0, 0));
            card.add("Compute Partition", cell.section(u',', 1, 1));
        }
    }
}

void takeLabelledLine(Field& card, const QString& line)
{
    static const QRegularExpression clock(R"(^([sm]clk) clock level: .*(\(\d+Mhz\)))");
    static const QRegularExpression temperatureOf2018(R"(^Temperature: ([\d.]+)c)");
    if (const auto match = clock.match(line); match.hasMatch())
        card.add(match.captured(1) + " clock speed:", match.captured(2));
    else if (const auto old = temperatureOf2018.match(line); old.hasMatch())
        card.add("Temperature (Sensor edge) (C)", old.captured(1));
    else if (const qsizetype colon = line.indexOf(u": "); colon > 0)
        card.children << Field{line.left(colon), line.mid(colon + 2)};
}

/// A row of --showrasinfo has a block's correctable and uncorrectable errors.
void addErrorsOfBlock(Field& card, const QString& line)
{
    static const QRegularExpression block(R"(^[A-Z_0-9]+ ENABLED (\d{1,9}) (\d{1,9})$)");
    const auto match = block.match(line);
    int place = 0;
    for (const QString& name :
         match.hasMatch() ? QStringList{"Correctable Errors", "Uncorrectable Errors"} : QStringList())
        card.add(name, QString::number(card.textAt(name).toLongLong() + match.captured(++place).toLongLong()));
}

} // namespace

Attempt readRocmSmiText(const QString& text)
{
    static const QRegularExpression labelled(R"(^GPU\[(\d{1,4})\] ?: ?(.*))");
    static const QRegularExpression headerLine(R"(^(GPU|Device) .*\b(Temp|DID)\b)");
    static const QRegularExpression rowLine(R"(^(\d{1,4}) \S+ \S)");
    const QString sensor
        = text.contains(u"(Junction)") || text.contains(u"(DieJunction)") ? QString("junction") : QString("edge");
    NumberedCards cards;
    QStringList header;
    QString driver;
    std::optional<uint> latest;
    int unreadRows = 0;
    for (const QString& padded : text.split(u'\n')) {
        const QString line = padded.left(1024).simplified();
        if (const auto match = labelled.match(line); match.hasMatch()) {
            latest = match.captured(1).toUInt();
            takeLabelledLine(cards[*latest], match.captured(2));
        } else if (line.contains(headerLine)) {
            header = wordsOfRocmRow(line);
        } else if (line.startsWith(u"Driver version: ")) {
            driver = line.section(u' ', 2);
        } else if (!header.isEmpty() && line.contains(rowLine)) {
            const QStringList cells = wordsOfRocmRow(line);
            if (cells.size() == header.size())
                takeConciseRow(cards[cells.first().toUInt()], header, cells, sensor);
            else
                ++unreadRows;
        } else if (latest) {
            addErrorsOfBlock(cards[*latest], line);
        }
    }
    cards.removeIf([](const NumberedCards::iterator& card) { return card->children.isEmpty(); });
    Transcript transcript = transcriptOfRocmCards(cards, driver);
    const bool hasTitle = text.contains(u"ROCm System");
    transcript.checkEnd({}, 0, text.contains(u"End of ROCm SMI Log") || (!hasTitle && !cards.isEmpty()));
    // Some of its options, such as --showdriverversion, list no card at all.
    transcript.isSelection = transcript.isSelection || unreadRows > 0 || !hasTitle || cards.isEmpty();
    if (unreadRows > 0)
        transcript.notes << QString("rows of rocm-smi's table that do not fit its header: %1").arg(unreadRows);
    return transcript;
}

Attempt readRocmSmiCsv(const QString& text)
{
    static const QRegularExpression header(R"(^ *device,)", QRegularExpression::MultilineOption);
    NumberedCards cards;
    for (const Field& row : fieldsOfCsv(text, header)) {
        if (row.textAt("device").startsWith(u"card"))
            cards.insert(row.textAt("device").mid(4).toUInt(), row);
    }
    if (cards.isEmpty())
        return std::unexpected(
            QString("it is rocm-smi's CSV, and no row has as many cells as its header; run it with --json"));
    return transcriptOfRocmCards(cards, {});
}

} // namespace dieshot::importers
