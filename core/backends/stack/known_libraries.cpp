#include "core/backends/stack/known_libraries.h"

#include "core/backends/common/nvidia.h"

namespace dieshot::stack {
namespace {

using enum FileName;
using enum Query;

constexpr SoftwareKind driver = SoftwareKind::Driver;

// The HIP runtime is never asked: any call into it wakes the cards. rocSPARSE's function needs a device.
// clang-format off
constexpr auto libraries = std::to_array<KnownLibrary>({
    {"CUDA driver", "libcuda", DriverRelease, Cuda, "cuDriverGetVersion", "", "", "", "", driver},
    {"Level Zero loader", "libze_loader", Release, None, "", "", "", "", "libze1 level-zero", driver},
    {"Level Zero GPU driver", "libze_intel_gpu", Release, None, "", "", "", "", "", driver},
    {"Level Zero NPU driver", "libze_intel_npu", Release, None, "", "", "", "", "", driver},

    {"CUDA runtime", "libcudart", Release, Cuda, "cudaRuntimeGetVersion", "cuda_runtime_api.h", "CUDART_VERSION"},
    {"cuBLAS", "libcublas", Release, Property, "cublasGetProperty", "cublas_api.h", "CUBLAS_VER_MAJOR CUBLAS_VER_MINOR CUBLAS_VER_PATCH"},
    {"cuRAND", "libcurand", Release, Property, "curandGetProperty", "curand.h", "CURAND_VER_MAJOR CURAND_VER_MINOR CURAND_VER_PATCH"},
    {"cuFFT", "libcufft", Release, Property, "cufftGetProperty", "cufft.h", "CUFFT_VER_MAJOR CUFFT_VER_MINOR CUFFT_VER_PATCH"},
    {"cuSOLVER", "libcusolver", Release, Property, "cusolverGetProperty", "cusolver_common.h", "CUSOLVER_VER_MAJOR CUSOLVER_VER_MINOR CUSOLVER_VER_PATCH"},
    {"cuSPARSE", "libcusparse", Release, Property, "cusparseGetProperty", "cusparse.h", "CUSPARSE_VER_MAJOR CUSPARSE_VER_MINOR CUSPARSE_VER_PATCH"},
    {"CUPTI", "libcupti", Abi, Cupti, "cuptiGetVersion", "cupti_version.h", "CUPTI_API_VERSION"},
    {"NVML", "libnvidia-ml", Release, Nvml, "nvmlSystemGetNVMLVersion"},
    {"NVRTC", "libnvrtc", Release, TwoInts, "nvrtcVersion"},
    {"NCCL", "libnccl", Release, Nccl, "ncclGetVersion", "nccl.h", "NCCL_MAJOR NCCL_MINOR NCCL_PATCH"},
    {"cuDNN", "libcudnn", Release, Property, "cudnnGetProperty", "cudnn_version.h", "CUDNN_MAJOR CUDNN_MINOR CUDNN_PATCHLEVEL", "cudnnGetCudartVersion"},
    {"cuTENSOR", "libcutensor", Release, Returned, "cutensorGetVersion", "cutensor.h", "CUTENSOR_MAJOR CUTENSOR_MINOR CUTENSOR_PATCH", "cutensorGetCudartVersion"},

    {"HIP runtime", "libamdhip64", HipRelease, None, "", "hip/hip_version.h", "HIP_VERSION_MAJOR HIP_VERSION_MINOR HIP_VERSION_PATCH"},
    {"rocBLAS", "librocblas", Major, Text, "rocblas_get_version_string", "rocblas/internal/rocblas-version.h", "ROCBLAS_VERSION_MAJOR ROCBLAS_VERSION_MINOR ROCBLAS_VERSION_PATCH"},
    {"MIOpen", "libMIOpen", Abi, ThreeSizes, "miopenGetVersion", "miopen/version.h", "MIOPEN_VERSION_MAJOR MIOPEN_VERSION_MINOR MIOPEN_VERSION_PATCH"},
    {"rocFFT", "librocfft", Abi, Text, "rocfft_get_version_string", "rocfft/rocfft-version.h", "rocfft_version_major rocfft_version_minor rocfft_version_patch"},
    {"rocRAND", "librocrand", Abi, Rocrand, "rocrand_get_version", "rocrand/rocrand_version.h", "ROCRAND_VERSION"},
    {"rocSOLVER", "librocsolver", Abi, Text, "rocsolver_get_version_string", "rocsolver/rocsolver-version.h", "ROCSOLVER_VERSION_MAJOR ROCSOLVER_VERSION_MINOR ROCSOLVER_VERSION_PATCH"},
    {"rocSPARSE", "librocsparse", Abi, None, "", "rocsparse/rocsparse-version.h", "ROCSPARSE_VERSION_MAJOR ROCSPARSE_VERSION_MINOR ROCSPARSE_VERSION_PATCH"},
    {"RCCL", "librccl", Abi, Nccl, "ncclGetVersion", "rccl/rccl.h", "NCCL_MAJOR NCCL_MINOR NCCL_PATCH"},

    {"oneMKL", "libmkl_rt", Abi, Mkl, "MKL_Get_Version", "mkl_version.h", "__INTEL_MKL__ __INTEL_MKL_UPDATE__"},
    {"oneDNN", "libdnnl", Major, Dnnl, "dnnl_version", "oneapi/dnnl/dnnl_version.h", "DNNL_VERSION_MAJOR DNNL_VERSION_MINOR DNNL_VERSION_PATCH"},
});
// clang-format on

} // namespace

std::span<const KnownLibrary> knownLibraries()
{
    return libraries;
}

QString decodeVersion(Query query, qint64 number)
{
    const auto split = [&](qint64 perMajor) {
        return QString("%1.%2.%3").arg(number / perMajor).arg(number % perMajor / 100).arg(number % 100);
    };
    switch (query) {
    case Cuda:
        return nvidia::cudaVersionText(static_cast<int>(number));
    case Cupti: // Before CUDA 13 it only counted its interfaces.
        return number < 10000 ? QString("API %1").arg(number) : split(10000);
    case Nccl: // Up to 2.8 the minor number had one digit.
        return split(number < 10000 ? 1000 : 10000);
    case Rocrand:
        return split(100000);
    default:
        return split(10000);
    }
}

} // namespace dieshot::stack
