#include "core/backends/amdgpu/amdgpu_backend.h"
#include "core/backends/backend.h"
#include "core/backends/common/limited_context.h"
#include "core/backends/cuda/cuda_backend.h"
#include "core/backends/hip/hip_backend.h"
#include "core/backends/host/host_backend.h"
#include "core/backends/intelgpu/intelgpu_backend.h"
#include "core/backends/levelzero/levelzero_backend.h"
#include "core/backends/nvml/nvml_backend.h"
#include "core/backends/opencl/opencl_backend.h"
#include "core/backends/pci/pci_backend.h"
#include "core/backends/stack/stack_backend.h"
#include "core/bench/compute.h"

namespace dieshot {

std::unique_ptr<Backend> makeBackend(const QString& name, const BackendOptions& options)
{
    using Factory = std::unique_ptr<Backend> (*)(const BackendOptions&);
    static const QMap<QString, Factory> factories{
        {"pci", makePciBackend},           {"host", makeHostBackend},           {"nvml", makeNvmlBackend},
        {"cuda", makeCudaBackend},         {"amdgpu", makeAmdgpuBackend},       {"hip", makeHipBackend},
        {"intelgpu", makeIntelgpuBackend}, {"levelzero", makeLevelzeroBackend}, {"opencl", makeOpenclBackend},
        {"stack", makeStackBackend},
    };
    const Factory factory = factories.value(name);
    return factory ? factory(options) : nullptr;
}

std::unique_ptr<ComputeDevice> openComputeDevice(const QString& backend, const QString& device)
{
    static const QMap<QString, decltype(&openCudaDevice)> openers{{"cuda", openCudaDevice},
                                                                  {"hip", openHipDevice},
                                                                  {"levelzero", openLevelzeroDevice},
                                                                  {"opencl", openOpenclDevice}};
    if (!openers.contains(backend))
        throw ComputeError({Absence::Unsupported, backend + " cannot run kernels"});
    return openers.value(backend)(device);
}

QList<LimitFinding> tryContextLimits(const protocol::TryLimits& trial)
{
    if (trial.backend != "cuda" && trial.backend != "hip")
        throw ComputeError({Absence::Unsupported, trial.backend + " has no such limits"});
    return examineLimits(*(trial.backend == "cuda" ? openCudaContext : openHipContext)(trial.device), trial.requests);
}

} // namespace dieshot
