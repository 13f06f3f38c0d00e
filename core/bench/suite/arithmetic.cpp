// Multiply-adds per second, each counted as two operations. The host checks every work-item's output to the bit.
#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/chains.h"
#include "core/bench/suite/workloads.h"
#include "core/model/vendors.h"

#include <QFloat16>

namespace dieshot {
namespace {

template<class Number>
class Chains final : public LoopingWorkload
{
public:
    Chains(Testbed& testbed, Kernel kernel, Precision precision = {})
        : LoopingWorkload(testbed, testbed.capacity.workItemsToFill, chains * sizeof(Number)),
          m_kernel(kernel),
          m_precision(precision),
          m_starts(randomInputs()),
          m_in(device().allocate(m_starts.size() * sizeof(Number)))
    {
        device().upload(std::span(m_starts), m_in);
    }

    double amount() const override
    {
        return 2.0 * static_cast<double>(capacity().workItemsToFill * chains * chainSteps) * rounds();
    }
    QString method() const override
    {
        return QString("%1 chains of changing, bounded data in each of %2 work-items")
            .arg(chains)
            .arg(capacity().workItemsToFill);
    }

    void prepareCheck() override
    {
        if (std::exchange(m_replayedRounds, rounds()) != rounds())
            m_expected = replay();
    }

    bool check() override
    {
        prepareCheck();
        const size_t items = capacity().workItemsToFill;
        for (size_t pair = 0; pair < chains / 2; ++pair) {
            const std::vector<Number> found = device().template download<Number>(output(), 2 * pair * items, 2 * items);
            for (size_t item = 0; item < items; ++item) {
                const Number* wanted = &m_expected[item % distinctInputs * chains + 2 * pair];
                if (found[2 * item] != wanted[0] || found[2 * item + 1] != wanted[1])
                    return false;
            }
        }
        return true;
    }

private:
    static constexpr size_t chains = sizeof(Number) == 2 ? 2 * chainCount : chainCount;

    static std::vector<Number> converted(const std::vector<double>& numbers)
    {
        std::vector<Number> result(numbers.size());
        std::ranges::transform(numbers, result.begin(), [](double x) {
            return Number(static_cast<std::conditional_t<sizeof(Number) == 8, double, float>>(x));
        });
        return result;
    }

    static std::vector<Number> randomInputs()
    {
        if constexpr (std::is_integral_v<Number>) {
            std::vector<Number> words(distinctInputs * chains);
            std::ranges::generate(words, randomSeed);
            return words;
        } else {
            return converted(randomStarts(distinctInputs * chains));
        }
    }

    std::vector<Number> replay() const
    {
        const size_t steps = size_t{rounds()} * chainSteps;
        if constexpr (std::is_integral_v<Number>) {
            std::vector<Number> words = m_starts;
            for (size_t input = 0; input < distinctInputs; ++input)
                runIntegerChains(std::span(words).subspan(input * chains, chains), steps, m_starts.front() | 1U);
            return words;
        } else {
            std::vector<double> numbers(m_starts.begin(), m_starts.end());
            runChains(numbers, steps, m_precision);
            return converted(numbers);
        }
    }

    void launch(const Buffer& stamps, quint32 slot) override
    {
        device().launch(m_kernel, capacity().workItemsToFill, {}, {m_in, output(), rounds(), stamps, slot});
    }

    Kernel m_kernel;
    Precision m_precision;
    std::vector<Number> m_starts;
    Buffer m_in;
    std::vector<Number> m_expected;
    quint32 m_replayedRounds = 0;
};

} // namespace

std::unique_ptr<Workload> arithmeticWorkload(Testbed& testbed, const QString& kind)
{
    if ((kind == "fp16" && !testbed.capacity.hasFp16) || (kind == "fp64" && !testbed.capacity.hasFp64))
        throw ComputeError(
            {Absence::Unsupported, "The device has no " + kind.toUpper() + " arithmetic through this backend"});
    if (kind == "fp16")
        return std::make_unique<Chains<qfloat16>>(testbed, Kernel{"compute_fp16", "fp16"}, Precision::Half);
    if (kind == "fp32" && testbed.vendor == vendor::intel)
        return std::make_unique<Chains<float>>(testbed, Kernel{"compute_fp32_sheared"}, Precision::ShearedSingle);
    if (kind == "fp32")
        return std::make_unique<Chains<float>>(testbed, Kernel{"compute_fp32"}, Precision::Single);
    if (kind == "fp64")
        return std::make_unique<Chains<double>>(testbed, Kernel{"compute_fp64", "fp64"}, Precision::Double);
    return std::make_unique<Chains<quint32>>(testbed, Kernel{"compute_int32"});
}

} // namespace dieshot
