// A stand-in for any library that `stack` asks for its version. What it does on loading depends on the name of
// the folder that it is copied into.
#include <array>
#include <csignal>
#include <cstdio>
#include <dlfcn.h>
#include <string_view>
#include <tuple>
#include <unistd.h>

namespace {

__attribute__((constructor)) void onLoading()
{
    Dl_info self{};
    ::dladdr(reinterpret_cast<void*>(&onLoading), &self);
    const std::string_view path = self.dli_fname;
    if (path.contains("/fine/"))
        std::puts("a library's banner: 9.9.9");
    if (path.contains("/crash/")) {
        std::ignore = std::signal(SIGSEGV, SIG_DFL);
        std::ignore = std::raise(SIGSEGV);
    }
    while (path.contains("/hang/"))
        ::pause();
}

template<class Number>
int give(Number* out, Number value)
{
    *out = value;
    return 0;
}

int property(int part, int* out)
{
    return give(out, std::array{12, 4, 5}.at(part));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the vendors' names.
extern "C" {

int cublasGetProperty(int part, int* out)
{
    return property(part, out);
}
int cudnnGetProperty(int part, int* out)
{
    return property(part, out);
}
size_t cudnnGetCudartVersion()
{
    return 12040;
}
size_t cutensorGetVersion()
{
    return 20201;
}
size_t cutensorGetCudartVersion()
{
    return 11080;
}
int cuDriverGetVersion(int* out)
{
    return give(out, 12070);
}
int cudaRuntimeGetVersion(int* /*out*/)
{
    return 35;
} // As CUDA 11's does without a driver.
int cuptiGetVersion(int* out)
{
    return give(out, 22);
}
int ncclGetVersion(int* out)
{
    return give(out, 2708);
}
int rocrand_get_version(int* out)
{
    return give(out, 301002);
}
int miopenGetVersion(size_t* major, size_t* minor, size_t* patch)
{
    return give<size_t>(major, 3) + give<size_t>(minor, 2) + give<size_t>(patch, 1);
}

int rocblas_get_version_string(char* text, size_t size)
{
    std::string_view("4.2.0.54f305c1-dirty").copy(text, size);
    return 0;
}

void MKL_Get_Version(int* parts)
{
    parts[0] = 2024;
    parts[2] = 2;
}

const int* dnnl_version()
{
    static constexpr std::array parts{3, 5, 3};
    return parts.data();
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
