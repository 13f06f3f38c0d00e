// The syntax of nvidia-smi's plain table and of its list. Their cells get the names that the fields have in CSV and
// XML.
#include "core/importers/nvidia_smi.h"
#include "core/importers/tools.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

/// Reads the table's rows in turn. Its columns' widths differ between drivers, and forums change them.
class SmiTable
{
public:
    explicit SmiTable(const QString& text)
    {
        for (const QString& line : text.split(u'\n')) {
            const QStringList cells = cellsOfRow(line.left(1024));
            if (cells.size() == 1)
                readWideRow(cells.first());
            else if (cells.size() == 3 && !readFirstRow(cells))
                readLaterRow(cells);
            else if (cells.size() == 4)
                readSlice(cells);
            else if (cells.size() == 2 && readFirstRow(cells + QStringList{QString()})) // The row is cut off.
                m_rowsOfGpu = 0;
            hasElision = hasElision || isElision(line);
        }
    }

    Field log;
    QList<Field> gpus;
    bool hasProcesses = false;
    bool hasElision = false;

    bool isLastGpuWhole() const { return m_rowsOfGpu > 1; }

private:
    Field* gpuNumbered(const QString& index)
    {
        const auto found = std::ranges::find_if(gpus, [&](const Field& gpu) { return gpu.textAt("index") == index; });
        return found == gpus.end() ? nullptr : &*found;
    }

    static Field& listOf(Field& gpu, const QString& name)
    {
        gpu.add(name, {});
        return *std::ranges::find(gpu.children, name, &Field::name);
    }

    bool readFirstRow(const QStringList& cells)
    {
        static const QRegularExpression identity(R"(^(\d+) (.+?) ?(On|Off|N/A|TCC|WDDM|MCDM|ERR!)\*?$)");
        const auto match = identity.match(cells[0]);
        if (!match.hasMatch() || gpus.size() > mostDevices)
            return false;
        const auto switched = [](const QString& word) {
            return word == "On" ? QString("yes") : word == "Off" ? QString("no") : word;
        };
        Field& gpu = gpus.emplace_back();
        gpu.add("index", match.captured(1));
        gpu.add("name", match.captured(2));
        if (match.captured(3).startsWith(u'O'))
            gpu.add("persistence_mode", switched(match.captured(3)));
        gpu.add("pci.bus_id", cells[1].section(u' ', 0, 0));
        gpu.add("display_active", switched(cells[1].section(u' ', 1)));
        // A star marks a mode that the next reset will change.
        const QString ecc = QString(cells[2]).remove(u'*');
        const bool isCount = !ecc.isEmpty() && ecc.front().isDigit();
        gpu.add("ecc.mode.current", isCount ? QString("yes") : switched(ecc));
        if (isCount)
            gpu.add("ecc.errors.uncorrected.volatile.total", ecc);
        m_rowsOfGpu = 1;
        return true;
    }

    void readLaterRow(const QStringList& cells)
    {
        static const QRegularExpression sensors(R"(^(\S+) (\S+) (?:(P\d+|N/A|ERR!) )?(N/A|\S+?) ?/ ?(N/A|\S+)$)");
        const auto match = sensors.match(cells[0]);
        if (m_rowsOfGpu == 2 && cells[0].isEmpty() && !cells[2].isEmpty()) {
            // An nvidia-smi that is newer than its driver prints ERR! here.
            gpus.last().add("mig.mode.current", cells[2] == "ERR!" ? QString("N/A") : QString(cells[2]).remove(u'*'));
            ++m_rowsOfGpu;
        } else if (m_rowsOfGpu == 1 && match.hasMatch()) {
            Field& gpu = gpus.last();
            int place = 0;
            for (const QString& name :
                 QStringList{"fan.speed", "temperature.gpu", "pstate", "power.draw", "power.limit"})
                gpu.add(name, match.captured(++place));
            addMemory(gpu, cells[1]);
            gpu.add("utilization.gpu", cells[2].section(u' ', 0, 0));
            gpu.add("compute_mode", cells[2].section(u' ', 1).replace("E. ", "Exclusive "));
            ++m_rowsOfGpu;
        }
    }

    static void addMemory(Field& device, const QString& cell)
    {
        const QStringList sizes = cell.split(" / ");
        device.add("memory.used", sizes.first());
        device.add("memory.total", sizes.last());
    }

    void readSlice(const QStringList& cells)
    {
        const QStringList numbers = cells[0].split(u' ');
        Field* gpu = numbers.size() == 4 ? gpuNumbered(numbers[0]) : nullptr;
        if (!gpu)
            return;
        Field slice{"mig_device"};
        slice.add("gpu_instance_id", numbers[1]);
        slice.add("compute_instance_id", numbers[2]);
        slice.add("index", numbers[3]);
        addMemory(slice, cells[1]);
        slice.add("device_attributes>shared>multiprocessor_count", cells[2].section(u' ', 0, 0));
        slice.add("device_attributes>shared>copy_engine_count", cells[3].section(u' ', 0, 0));
        listOf(*gpu, "mig_devices").children << slice;
    }

    void readWideRow(const QString& cell)
    {
        static const QRegularExpression version(R"((Driver|KMD|CUDA|CUDA UMD) Version: (\S+))");
        static const QRegularExpression process(
            R"(^(\d+) (?:(?:N/A|\d+) (?:N/A|\d+) )?(\d+) (?:([CGMO](?:\+[CGMO])*) )?(.*) (\d+ ?MiB|N/A)$)");
        for (const auto& match : version.globalMatch(cell))
            log.add(match.captured(1) + " Version", match.captured(2));
        hasProcesses = hasProcesses || cell.contains(u"processes:", Qt::CaseInsensitive);
        const auto match = process.match(cell);
        // In a container the list may be empty without saying so, and then tells nothing.
        if (match.hasMatch() || cell.startsWith(u"No running")) {
            for (Field& gpu : gpus)
                listOf(gpu, "processes");
        }
        if (Field* gpu = match.hasMatch() ? gpuNumbered(match.captured(1)) : nullptr)
            listOf(*gpu, "processes").children << Field{"process_info",
                                                        {},
                                                        {{"pid", match.captured(2)},
                                                         {"type", match.captured(3)},
                                                         {"process_name", match.captured(4)},
                                                         {"used_memory", match.captured(5)}}};
        if (cell.startsWith(u"MIG devices:") || cell.startsWith(u"No MIG devices"))
            m_hasSliceTable = true;
        for (qsizetype i = 0; m_hasSliceTable && (hasProcesses || cell.startsWith(u"No MIG")) && i < gpus.size(); ++i)
            listOf(gpus[i], "mig_devices");
    }

    int m_rowsOfGpu = 0;
    bool m_hasSliceTable = false;
};

QList<uint> indicesOf(const QList<Field>& gpus)
{
    QList<uint> numbers;
    for (const Field& gpu : gpus)
        numbers << gpu.textAt("index").toUInt();
    return numbers;
}

} // namespace

Attempt readNvidiaSmiTable(const QString& text)
{
    static const QRegularExpression date(R"(\b[A-Z][a-z]{2} [A-Z][a-z]{2} +\d{1,2} \d\d:\d\d:\d\d \d{4}\b)");
    SmiTable table(text);
    if (text.contains(u"vGPU ID"))
        return std::unexpected(QString("it is the output of `nvidia-smi vgpu`; run `nvidia-smi -q`"));
    if (table.gpus.isEmpty() && !table.log.find("Driver Version|KMD Version"))
        return std::unexpected(QString("it is nvidia-smi's table, but its line breaks or bars have been lost; paste it "
                                       "as code, or attach `nvidia-smi -q`"));
    table.log.add("timestamp", date.match(text).captured());
    Transcript transcript = nvidiaSmiTranscript(table.log, table.gpus, table.isLastGpuWhole());
    transcript.mayEndInAValue = false;
    // The table does not say how many GPUs there are, so only what follows them shows that none is cut off.
    transcript.isSelection = !table.hasProcesses || table.hasElision;
    transcript.checkNumbering(indicesOf(table.gpus));
    return transcript;
}

Attempt readXpuSmiTable(const QString& text)
{
    const SmiTable table(text);
    Transcript transcript{.tool = "xpu-smi", .mayEndInAValue = false, .isSelection = !table.hasProcesses};
    for (const Field& gpu : table.gpus) {
        const Transcriber out = transcript.addCard(gpu, vendor::intel);
        out.putName(gpu.textAt("name"));
        out.takeAddress("pci.bus_id");
        out.take({{"temperature.core"_key, "temperature.gpu"},
                  {"power.draw"_key, "power.draw"},
                  {"memory.used"_key, "memory.used"},
                  {"memory.total"_key, "memory.total"},
                  {"load.core"_key, "utilization.gpu"}});
    }
    transcript.checkEnd({}, 0, table.isLastGpuWhole());
    return transcript;
}

Attempt readNvidiaSmiList(const QString& text)
{
    static const QRegularExpression line(
        R"(^\s*(?:GPU (?<index>\d+): (?<name>.+?)|MIG (?<profile>\S+) +Device +\d+:) \((?:UUID|S/N): *(?<uuid>[^)]*)\))");
    // People often blank out a part of it.
    static const QRegularExpression wholeUuid(
        R"(^(GPU|MIG|MIG-GPU)-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(/\d+/\d+)?$)");
    QList<Field> gpus;
    bool hasElision = false;
    for (const QString& each : text.split(u'\n')) {
        hasElision = hasElision || isElision(each);
        const auto match = line.match(each.left(1024));
        Field device{"mig_device"};
        if (match.captured("uuid").contains(wholeUuid))
            device.add("uuid", match.captured("uuid"));
        if (!match.captured("index").isEmpty()) {
            device.children << Field{"index", match.captured("index")} << Field{"name", match.captured("name")}
                            << Field{"mig_devices"};
            gpus << device;
        } else if (match.hasMatch() && !gpus.isEmpty()) {
            device.add("profile", match.captured("profile"));
            gpus.last().children.last().children << device;
        }
    }
    Transcript transcript = nvidiaSmiTranscript({}, gpus, !gpus.isEmpty());
    transcript.isSelection = hasElision;
    transcript.checkNumbering(indicesOf(gpus));
    if (text.contains(u"Link 0:"))
        transcript.notes << "the links of `nvidia-smi nvlink`";
    return transcript;
}

} // namespace dieshot::importers
