#pragma once

#include "core/cards/driver_log.h"
#include "core/importers/field.h"
#include "core/importers/values.h"
#include "core/model/pci_address.h"
#include "core/model/snapshot.h"

#include <expected>

namespace dieshot::importers {

/// Where a tool writes a property.
struct Spelling
{
    Key key;
    /// Where the tool prints it, in the form that Field::find takes.
    const char* paths;
    /// The unit of a bare number.
    const char* unit = "";
};

/// Writes what a tool says of one device into its properties. A placeholder becomes a reason.
class Transcriber
{
public:
    Transcriber(const Field& fields, Properties& properties, const QString& source)
        : m_fields(&fields), m_properties(&properties), m_out(properties, source)
    {
    }

    void take(std::initializer_list<Spelling> spellings) const;
    /// The field's numbers, in the order of the keys.
    void takeNumbers(const QString& paths, const QList<Key>& keys) const;
    void takePciId(const Key& key, const QString& paths, BareId bare = BareId::Hexadecimal) const;
    void takeAddress(const QString& paths) const;

    void put(const Key& key, const Maybe<Value>& value) const;
    /// Records the address, unless it is unset or is the all-zero address of a GPU that is not on the bus.
    void putAddress(std::optional<PciAddress> address) const;
    /// A name that a table has cut off is marked as such.
    void putName(QString name) const;
    /// Records the gfx target that `text` names, if any.
    void putGfxTarget(const QString& text) const;
    void putStatus(DeviceStatus status, const QString& detail, Cause cause = {}) const;

    const Properties& properties() const { return *m_properties; }

private:
    const Field* m_fields;
    Properties* m_properties;
    Recorder m_out;
};

/// What one run of a tool tells.
struct Transcript
{
    /// The tool's name, which is also the source of its readings.
    QString tool;
    /// Each card is followed by its partitions. They get their ids and parents when the runs are joined.
    QList<Device> devices = {};
    /// Invalid where the tool prints no time.
    QDateTime takenAt = {};
    /// How it shows that the text is not all there; empty if it does not.
    QString whyCutShort = {};
    /// For a text that is cut short: whether its last line may have lost its end, and a value with it.
    bool mayEndInAValue = true;
    /// It need not list all of the tool's GPUs, as when the tool was asked for only some.
    bool isSelection = false;
    /// How many more devices it announces than it holds, where it is otherwise whole.
    qsizetype unlistedDevices = 0;
    /// The error with which the tool gave up.
    std::optional<Missing> failure = {};
    Properties host = {};
    QList<Software> stack = {};
    /// The kernel's log speaks also of cards that other tools list, so it is applied last.
    std::optional<DriverLog> log = {};
    /// What the text holds and was not read.
    QStringList notes = {};

    QString hostName() const { return host.text("host.name"_key).value_or(QString()); }
    bool listsAll() const { return !isSelection && whyCutShort.isEmpty() && !failure; }

    /// The result writes into the new card, until the next is added.
    Transcriber addCard(const Field& fields, const QString& vendor);
    /// The same for a card of which the tool does not show that it answers.
    Transcriber addUnreadCard(const Field& fields, const QString& vendor);
    /// Notes a cut unless the text holds as many devices as it announces, and the last of them ends as it should.
    void checkEnd(const QString& announced, qsizetype held, bool hasItsEnding);
    /// Notes a selection unless the tool's numbers for its devices count up from 0.
    void checkNumbering(const QList<uint>& numbers);
};

/// The error is the cause, without the file's name.
using Import = std::expected<Transcript, QString>;

} // namespace dieshot::importers
