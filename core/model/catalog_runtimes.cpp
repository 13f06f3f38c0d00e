// The properties that only HIP, Level Zero or OpenCL gives.
#include "core/model/catalog_rows.h"

namespace dieshot::rows {

Rows hip()
{
    // clang-format off
    Rows all = table({
        {"hip.index", "HIP index", Count, Fact, Neither, "The device's number in HIP programs started with this environment."},
        {"hip.bus_id", "Bus ID", Text, Fact, Neither, "The PCI address as HIP states it, with a partition's number as the function."},
        {"hip.version", "ROCm's HIP runtime", Text, Fact, Neither, "The version of the HIP library that was loaded, which is not always ROCm's: ROCm 10.0 has HIP 7.15."},
        {"hip.target", "Target reported by HIP", Text, Fact, Neither, "It follows HSA_OVERRIDE_GFX_VERSION, so it may not be the chip's own."},
        {"hip.target_features", "Target features", List, Fact, Neither, "Modes that code must be built to match, such as xnack and sramecc; + is on."},
        {"hip.language_features", "Language features", List, Fact, Neither, "What kernels may use, as HIP's architecture flags say."},
        {"hip.version_major", "Instruction set, major", Count, Fact, Neither, "What HIP gives in place of a compute capability."},
        {"hip.version_minor", "Instruction set, minor", Count, Fact, Neither, "The minor part of what HIP gives in place of a compute capability."},
        {"hip.multiprocessors", "Multiprocessors", Count, Fact, Higher, "On RDNA each is a pair of compute units."},
        {"hip.physical_multiprocessors", "Physical multiprocessors", Count, Fact, Higher, "The count before any mask hides some."},
        {"hip.threads_per_multiprocessor", "Threads per multiprocessor", Count, Fact, Higher, "Threads that can be resident on one multiprocessor."},
        {"hip.blocks_per_multiprocessor", "Blocks per multiprocessor", Count, Fact, Higher, "How many blocks of the largest size fit on one multiprocessor."},
        {"hip.registers_per_multiprocessor", "Registers per multiprocessor", Count, Fact, Higher, "32-bit registers in each multiprocessor."},
        {"hip.instruction_clock", "Instruction clock", Hertz, Fact, Neither, "The rate of the counter that a kernel's clock() reads."},
        {"hip.wall_clock", "Wall clock", Hertz, Fact, Neither, "The rate of the constant counter that wall_clock64() reads."},
        {"hip.async_queues", "Asynchronous queues", Count, Fact, Higher, "Queues that can work beside each other."},
        {"hip.integrated", "Integrated, according to HIP", Flag, Fact, Neither, "Some HIP releases report an APU as not integrated."},
        {"hip.unmatched_functions", "Cooperative launch, different kernels", Flag, Fact, Higher, "Whether the devices of one launch may run different kernels."},
        {"hip.unmatched_grids", "Cooperative launch, different grids", Flag, Fact, Higher, "Whether the devices of one launch may use different grid sizes."},
        {"hip.unmatched_blocks", "Cooperative launch, different blocks", Flag, Fact, Higher, "Whether the devices of one launch may use different block sizes."},
        {"hip.unmatched_shared_memory", "Cooperative launch, different shared memory", Flag, Fact, Higher, "Whether the devices of one launch may use different amounts of shared memory."},
        {"hip.large_bar", "Large BAR", Flag, Fact, Higher, "Whether the host can address all of the device's memory."},
        {"hip.asic_revision", "Chip revision", Count, Fact, Neither, "The silicon's revision number."},
        {"hip.stream_wait_value", "Stream wait on value", Flag, Fact, Higher, "Whether a stream can wait for a word in memory."},
        {"hip.images", "Images", Flag, Fact, Higher, "Whether the device has texture units."},
        {"hip.fine_grained_memory", "Fine-grained memory", Flag, Fact, Higher, "Whether host and device can see each other's writes while a kernel runs."},
    });
    // clang-format on

    // HIP took these over from CUDA, with their meaning.
    const QStringList alike{"access_policy_window",
                            "host_pointer_for_registered",
                            "preemption",
                            "cooperative_launch",
                            "cooperative_multi_device",
                            "copy_overlap",
                            "direct_managed_access",
                            "global_l1_cache",
                            "host_atomics",
                            "local_l1_cache",
                            "board_group",
                            "pageable_access",
                            "host_page_tables",
                            "persisting_l2",
                            "reserved_shared_memory",
                            "stream_priorities",
                            "memory_pools",
                            "virtual_memory",
                            "host_register",
                            "pool_handle_types"};
    for (PropertyInfo& info : cuda()) {
        if (const QString name = info.key.section(u'.', 1); alike.contains(name)) {
            info.key = "hip." + name;
            all << info;
        }
    }
    return all;
}

Rows levelZero()
{
    // clang-format off
    return table({
        {"levelzero.index", "Level Zero index", Count, Fact, Neither, "The card's number over all drivers, with tiles counted as parts of their card."},
        {"levelzero.driver", "Level Zero driver", Count, Fact, Neither, "Which of the installed drivers lists it."},
        {"levelzero.driver_version", "Driver build", Count, Fact, Neither, "That driver's version number, whose meaning is its own."},
        {"levelzero.api_version", "API version", Text, Fact, Higher, "The Level Zero release that the driver implements."},
        {"levelzero.type", "Device type", Text, Fact, Neither, "GPU, CPU, FPGA, memory copy accelerator or VPU."},
        {"levelzero.flags", "Flags", List, Fact, Neither, "Whether it is integrated, a sub-device, has ECC, or pages on demand."},
        {"levelzero.subdevice_id", "Sub-device ID", Count, Fact, Neither, "A tile's number within its card."},
        {"levelzero.hardware_contexts", "Hardware contexts", Count, Fact, Higher, "The most contexts that the device can hold."},
        {"levelzero.queue_priority", "Maximum queue priority", Count, Fact, Higher, "Larger numbers go first."},
        {"levelzero.threads_per_eu", "Threads per EU", Count, Fact, Higher, "Hardware threads that each execution unit keeps."},
        {"levelzero.eus_per_subslice", "EUs per sub-slice", Count, Fact, Higher, "The maximum number of EUs in a sub-slice; some may be fused off."},
        {"levelzero.subslices_per_slice", "Sub-slices per slice", Count, Fact, Higher, "The maximum number of sub-slices in a slice."},
        {"levelzero.slices", "Slices", Count, Fact, Higher, "The maximum number of slices in the device."},
        {"levelzero.simd_width", "SIMD width", Count, Fact, Higher, "FP32 lanes in each execution unit."},
        {"levelzero.timer_rate", "Timer rate", Hertz, Fact, Higher, "Ticks of the device's timer in a second."},
        {"levelzero.timer_resolution", "Timer resolution", Seconds, Fact, Neither, "The length of one tick."},
        {"levelzero.timestamp_bits", "Timestamp bits", Count, Fact, Higher, "The width at which the global timer wraps."},
        {"levelzero.kernel_timestamp_bits", "Kernel timestamp bits", Count, Fact, Higher, "The width at which a kernel's timestamps wrap."},
        {"levelzero.subgroup_sizes", "Sub-group sizes", List, Fact, Neither, "The widths in which work-items can execute in step."},
        {"levelzero.spirv_version", "SPIR-V version", Text, Fact, Higher, "The newest that the driver compiles."},
        {"levelzero.module_features", "Kernel features", List, Fact, Neither, "FP16, FP64, 64-bit atomics and 8-bit dot products, where kernels may use them."},
        {"levelzero.argument_bytes", "Kernel arguments", Bytes, Fact, Higher, "The most that a kernel's arguments may take."},
        {"levelzero.printf_buffer", "printf buffer", Bytes, Fact, Higher, "The room for what kernels print."},
        {"levelzero.memories", "Memories", List, Fact, Neither, "Each memory's name and size."},
        {"levelzero.caches", "Caches", List, Fact, Neither, "The sizes that the driver lists, without their levels."},
        {"levelzero.queue_groups", "Queue groups", List, Fact, Neither, "Each group's queues and what they can do."},
    });
    // clang-format on
}

Rows openCl()
{
    // clang-format off
    return table({
        {"opencl.index", "OpenCL index", Text, Fact, Neither, "The platform's number, and the device's number within it."},
        {"opencl.platform", "Platform", Text, Fact, Neither, "The OpenCL implementation whose view this is."},
        {"opencl.platform_version", "Platform version", Text, Fact, Neither, "That implementation's own description of its release."},
        {"opencl.name", "Name", Text, Fact, Neither, "What the platform calls the device."},
        {"opencl.version", "OpenCL version", Text, Fact, Neither, "The level that the device supports."},
        {"opencl.c_version", "OpenCL C version", Text, Fact, Neither, "The kernel language that it is sure to accept."},
        {"opencl.driver_version", "Runtime version", Text, Fact, Neither, "The OpenCL runtime's release, which need not be the kernel driver's."},
        {"opencl.profile", "Profile", Text, Fact, Neither, "Full or embedded."},
        {"opencl.uuid", "UUID", Text, Fact, Neither, "Intel and Mesa derive it from the PCI address."},
        {"opencl.compute_units", "Compute units", Count, Fact, Higher, "As this platform counts: SMs, execution units, CUs or pairs of them, or threads."},
        {"opencl.clock", "Clock", Hertz, Fact, Higher, "The highest clock, as this platform states it."},
        {"opencl.memory", "Global memory", Bytes, Fact, Higher, "What this platform offers."},
        {"opencl.largest_allocation", "Maximum allocation size", Bytes, Fact, Higher, "The most that one buffer may hold."},
        {"opencl.cache", "Global memory cache", Bytes, Fact, Higher, "Platforms differ in the level that they mean."},
        {"opencl.cache_line", "Cache line", Bytes, Fact, Neither, "The line size of the global memory cache."},
        {"opencl.local_memory", "Local memory", Bytes, Fact, Higher, "What one work-group shares."},
        {"opencl.constant_memory", "Constant buffer", Bytes, Fact, Higher, "The most that one constant buffer may hold."},
        {"opencl.argument_bytes", "Kernel arguments", Bytes, Fact, Higher, "The most that a kernel's arguments may take."},
        {"opencl.work_group_size", "Work-group size", Count, Fact, Higher, "The most work-items in a group."},
        {"opencl.address_bits", "Address width", Bits, Fact, Neither, "The size of a pointer in a kernel."},
        {"opencl.unified_memory", "Unified memory", Flag, Fact, Neither, "Whether device and host share their memory."},
        {"opencl.ecc", "Error correction", Flag, Fact, Neither, "Whether the platform reports ECC."},
        {"opencl.images", "Images", Flag, Fact, Higher, "Whether kernels can use image objects."},
        {"opencl.compiler", "Compiler", Flag, Fact, Higher, "Whether the platform can build kernels from source."},
        {"opencl.intermediate_languages", "Intermediate languages", List, Fact, Neither, "The SPIR-V versions that it accepts."},
        {"opencl.extensions", "Extensions", List, Fact, Neither, "Every extension of the device."},
    });
    // clang-format on
}

} // namespace dieshot::rows
