// A matrix instruction's own rate, on operands that are already on the chip.
#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/matrix_kernels.h"
#include "core/bench/suite/sampler.h"
#include "core/bench/suite/workloads.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace dieshot {
namespace {

struct Format
{
    size_t bytes;
    /// This is 0 for integers.
    int exponentBits;
    int mantissaBits;
    /// The error that is allowed, as a share of the largest sum. The sums are cut off rather than rounded, and Hopper's
    /// FP8 keeps only 14 bits of them.
    double tolerance;
};

Format formatOf(const QString& type)
{
    static const QMap<QString, Format> formats{{"fp16", {2, 5, 10, 1e-3}}, {"bf16", {2, 8, 7, 1e-3}},
                                               {"tf32", {4, 8, 10, 1e-3}}, {"fp8", {1, 4, 3, 0.1}},
                                               {"int8", {1, 0, 7, 0}},     {"fp64", {8, 11, 52, 1e-12}}};
    return formats.value(type);
}

/// Normally distributed numbers, as a network's are, or integers over their whole range. None is subnormal, which some
/// cards flush.
class Operands
{
public:
    Operands(const Format& format, const MatrixKernel& kernel)
        : m_perRow(kernel.rowWords * sizeof(quint32) / format.bytes),
          m_values(rows * m_perRow),
          m_bytes(m_values.size() * format.bytes)
    {
        std::mt19937_64 random(randomSeed());
        std::normal_distribution<double> normal;
        const int bias = (1 << format.exponentBits) / 2 - 1 + kernel.exponentShift;
        const auto width = static_cast<int>(8 * format.bytes);
        for (size_t i = 0; i < m_values.size(); ++i) {
            quint64 bits = random();
            m_values[i] = static_cast<qint8>(bits);
            if (format.exponentBits > 0) {
                const double number = normal(random);
                const int exponent = std::max(std::ilogb(number), 1 - bias);
                const quint64 mantissa = bits % (quint64{1} << format.mantissaBits);
                m_values[i] = std::copysign(
                    std::ldexp(1 + std::ldexp(static_cast<double>(mantissa), -format.mantissaBits), exponent), number);
                bits = quint64{number < 0 ? 1U : 0U} << (width - 1)
                    | static_cast<quint64>(exponent + bias) << (width - 1 - format.exponentBits)
                    | mantissa << (width - 1 - format.exponentBits - format.mantissaBits);
            }
            std::memcpy(&m_bytes[i * format.bytes], &bits, format.bytes);
        }
    }

    std::span<std::byte> bytes() { return m_bytes; }
    size_t depth() const { return m_perRow; }

    /// One pass's tile, in ascending order.
    std::vector<double> product(const MatrixKernel& kernel) const
    {
        std::vector<double> tile;
        for (size_t cell = 0; cell < kernel.rows * kernel.columns; ++cell) {
            double sum = 0;
            for (size_t step = 0; step < matrixSteps; ++step) {
                const double* left = &m_values[(step * matrixRows + cell / kernel.columns) * m_perRow];
                const double* right = &m_values[((matrixSteps + step) * matrixRows + cell % kernel.columns) * m_perRow];
                sum = std::inner_product(left, left + m_perRow, right, sum);
            }
            tile.insert(tile.end(), kernel.copies, sum * int{matrixRounds});
        }
        std::ranges::sort(tile);
        return tile;
    }

private:
    static constexpr size_t rows = 2 * matrixSteps * matrixRows;

    size_t m_perRow;
    std::vector<double> m_values;
    std::vector<std::byte> m_bytes;
};

class Matrix final : public LoopingWorkload
{
public:
    /// The first of `kernels` is measured, and in a full run the next beside it.
    Matrix(Testbed& testbed, const QString& type, const QList<MatrixKernel>& kernels)
        : LoopingWorkload(testbed, itemsFor(testbed.capacity, kernels.first()),
                          (kernels.first().accumulators() * wordsPerSum(type) + 1) * sizeof(quint32)),
          m_testbed(&testbed),
          m_type(type),
          m_name("matrix_" + type.toLatin1()),
          m_kernels(kernels),
          m_operands(formatOf(type), kernel()),
          m_in(device().allocate(m_operands.bytes().size()))
    {
        device().upload(m_operands.bytes(), m_in);
    }

    double amount() const override
    {
        return 2.0
            * static_cast<double>(items() * kernel().accumulators() * m_operands.depth() * matrixSteps * matrixRounds)
            * rounds();
    }
    /// The rate falls as the card meets its power limit, so the length is part of the method.
    Pace pace() const override { return {.launchSeconds = 0.002, .longestSeconds = 0.05}; }
    QString method() const override
    {
        return kernel().instruction
            + (m_type == "int8" ? QString(" on uniform random data") : QString(" on normally distributed data"));
    }

    void prepareCheck() override
    {
        if (m_expected.empty())
            m_expected = m_operands.product(kernel());
    }

    /// One team's tile must be the host's, in any order, since each instruction spreads it over the threads in its own
    /// way. Every other team's must be the same to the bit, and so must every pass have been.
    bool check() override
    {
        const std::vector<quint32> words = outputOfOneTeam();
        if (words.empty())
            return false;
        const size_t team = kernel().teamSize;
        std::vector<double> tile;
        for (size_t thread = 0; thread < team; ++thread) {
            quint32 sumOfBits = 0;
            for (size_t sum = 0, row = 1; sum < kernel().accumulators(); ++sum) {
                quint64 bits = 0;
                for (size_t part = 0; part < wordsPerSum(m_type); ++part) {
                    const quint32 word = words[row++ * team + thread];
                    sumOfBits += word;
                    bits |= quint64{word} << (32 * part);
                }
                tile.push_back(sumFrom(bits));
            }
            if (words[thread] != sumOfBits * rounds()
                || !std::ranges::all_of(std::span(tile).last(kernel().accumulators()),
                                        [](double x) { return std::isfinite(x); }))
                return false;
        }
        std::ranges::sort(tile);
        prepareCheck();
        const double tolerance = formatOf(m_type).tolerance * std::max(-m_expected.front(), m_expected.back());
        return std::ranges::equal(tile, m_expected,
                                  [&](double found, double wanted) { return std::abs(found - wanted) <= tolerance; });
    }

    void complete(Measurement& result, bool isFull, const ReportProgress& /*progress*/) override
    {
        result.instruction = kernel().instruction;
        if (!isFull || m_kernels.size() < 2)
            return;
        Matrix lesser(*m_testbed, m_type, m_kernels.mid(1));
        prepare(lesser, 0, [](double) {});
        result.series << BenchmarkCase{lesser.kernel().instruction, quickRate(lesser.amount(), lesser.time(9, {}))};
        result.verified = result.verified && lesser.check();
    }

private:
    static size_t wordsPerSum(const QString& type) { return type == "fp64" ? 2 : 1; }

    /// The first team's words of each row, or none if another team's differ. Fresh memory for all rows at once would
    /// cost more than the copies do.
    std::vector<quint32> outputOfOneTeam() const
    {
        const auto team = static_cast<std::ptrdiff_t>(kernel().teamSize);
        std::vector<quint32> words;
        for (size_t first = 0; first < output().bytes() / sizeof(quint32); first += items()) {
            const std::vector<quint32> row = device().download<quint32>(output(), first, items());
            if (!std::equal(row.begin() + team, row.end(), row.begin()))
                return {};
            words.insert(words.end(), row.begin(), row.begin() + team);
        }
        return words;
    }

    double sumFrom(quint64 bits) const
    {
        if (m_type == "fp64")
            return std::bit_cast<double>(bits);
        const auto word = static_cast<quint32>(bits);
        return m_type == "int8" ? static_cast<double>(std::bit_cast<qint32>(word)) : std::bit_cast<float>(word);
    }

    static size_t itemsFor(const Capacity& capacity, const MatrixKernel& kernel)
    {
        return kernel.isOneGroupPerUnit ? size_t{capacity.units} * groupItems : capacity.workItemsToFill;
    }

    const MatrixKernel& kernel() const { return m_kernels.first(); }
    size_t items() const { return itemsFor(capacity(), kernel()); }
    void launch(const Buffer& stamps, quint32 slot) override
    {
        device().launch({m_name.constData(), kernel().module}, items(), {},
                        {m_in, output(), rounds(), quint32{0}, stamps, slot});
    }

    Testbed* m_testbed;
    QString m_type;
    QByteArray m_name;
    QList<MatrixKernel> m_kernels;
    Operands m_operands;
    Buffer m_in;
    std::vector<double> m_expected;
};

} // namespace

std::unique_ptr<Workload> matrixWorkload(Testbed& testbed, const QString& kind)
{
    const QString& target = testbed.capacity.target;
    const QList<MatrixKernel> kernels = matrixKernels(target, kind);
    if (target.isEmpty())
        throw ComputeError({Absence::Unsupported, "This backend has no portable access to Tensor Core instructions"});
    if (kernels.isEmpty())
        throw ComputeError(
            {Absence::Unsupported, QString("dieshot has no %1 Tensor Core test for %2").arg(kind.toUpper(), target)});
    return std::make_unique<Matrix>(testbed, kind, kernels);
}

} // namespace dieshot
