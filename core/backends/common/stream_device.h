#pragma once

#include "core/bench/compute.h"

#include <map>

namespace dieshot {

/// What CUDA and HIP share: work goes to the default stream, and events between launches time it.
class StreamDevice : public ComputeDevice
{
public:
    void transfer(const Transfer& transfer) final { transferOn(nullptr, transfer); }
    void launch(Kernel kernel, size_t workItems, const LaunchShape& shape,
                std::initializer_list<KernelArgument> arguments) final;
    void finish(Wait wait) final;
    QList<double> time(int repeats, const std::function<void()>& work, const Meanwhile& meanwhile) final;
    double timeTogether(const Transfer& first, const Transfer& second) final;

protected:
    /// A runtime's event, stream, module or function. A null stream is the default one.
    using Handle = void*;

    struct UnitLimits
    {
        unsigned threads = 0;
        unsigned sharedBytes = 0;
        unsigned sharedBytesPerGroup = 0;
        unsigned reservedBytesPerGroup = 0;
    };

    /// What follows from the compute capability of an NVIDIA card, such as 90.
    static void describeNvidia(Capacity& capacity, int level);
    void setUnitLimits(const UnitLimits& limits) { m_limits = limits; }

    /// Loads it on first use.
    Handle moduleNamed(const char* name);

    virtual Handle loadModule(const QString& name) = 0;
    virtual Handle findFunction(Handle module, const char* name) = 0;
    virtual void launchFunction(Handle function, unsigned groups, unsigned groupSize, unsigned sharedBytes,
                                void** arguments)
        = 0;
    virtual void transferOn(Handle stream, const Transfer& transfer) = 0;
    /// Creates a stream that does not wait for the default stream.
    virtual Handle createStream() = 0;
    /// An event made for `Wait::Block` puts a waiting thread to sleep, and keeps no time.
    virtual Handle createEvent(Wait wait) = 0;
    virtual void record(Handle event, Handle stream) = 0;
    virtual void makeStreamWait(Handle stream, Handle event) = 0;
    virtual void waitFor(Handle event) = 0;
    virtual void pollDefaultStream() = 0;
    virtual double secondsBetween(Handle start, Handle end) = 0;

private:
    Handle timingEvent(qsizetype index);
    unsigned ballastFor(const LaunchShape& shape) const;

    UnitLimits m_limits;
    std::map<std::string, Handle> m_modules;
    std::map<std::pair<std::string, std::string>, Handle> m_functions;
    QList<Handle> m_events;
    Handle m_blockingEvent = nullptr;
    Handle m_sideStream = nullptr;
};

} // namespace dieshot
