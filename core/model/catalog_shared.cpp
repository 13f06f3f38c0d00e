// The properties that all vendors share, and those of the host.
#include "core/model/catalog_rows.h"

namespace dieshot::rows {

constexpr PlausibleRange memorySize{0, 0x1p47}; // A CPU counts as a device, and the largest have 32 TiB.
constexpr PlausibleRange pcieGeneration{0, 10};
constexpr PlausibleRange pcieWidth{0, 32};
constexpr PlausibleRange below16Bits{0, 0xfffe};

// One row a line reads as a table.
// clang-format off

Rows identity()
{
    return table({
        {"name", "Name", Text, Fact, Neither, "The product name."},
        {"vendor", "Vendor", Text, Fact, Neither, "The maker of the chip."},
        {"architecture", "Architecture", Text, Fact, Neither, "The chip's design family."},
        {"chip", "Chip", Text, Fact, Neither, "The maker's name for the chip, going by its PCI id."},
        {"compute.capability", "Compute capability", Text, Fact, Higher, "NVIDIA's version number for the chip's feature set."},
        {"compute.target", "Compiler target", Text, Fact, Neither, "The name by which compilers build code for this chip."},
        {"uuid", "UUID", Text, Fact, Neither, "The identifier that follows this device from slot to slot."},
        {"serial", "Serial number", Text, Fact, Neither, "The number printed on the board; most consumer cards report none."},
        {"part_number", "Part number", Text, Fact, Neither, "The maker's number for this kind of board."},
        {"vbios.version", "VBIOS", Text, Fact, Neither, "The version of the board's firmware."},
        {"nvml.inforom_version", "InfoROM image", Text, Fact, Neither, "The version of the board's store of settings and error records."},
        {"nvml.inforom_checksum", "InfoROM checksum", Count, Fact, Neither, "Equal on boards that are configured alike; read only in a deep scan."},
        {"nvml.module_id", "Module ID", Count, Fact, Neither, "The module's position on its baseboard."},
        {"integrated", "Integrated", Flag, Fact, Neither, "Whether the GPU is part of the processor rather than a card of its own."},
        {"laptop", "In a laptop", Flag, Fact, Neither, "Whether the firmware calls the machine a portable one."},
        {"multi_gpu_board", "Multi-GPU board", Flag, Fact, Neither, "Whether the board carries more than one GPU."},
        {"numa.node", "NUMA node", Count, Fact, Neither, "The host memory node closest to the device."},
        {"mig.gpu_instance", "MIG GPU instance", Count, Fact, Neither, "The number of the memory slice that this partition belongs to."},
        {"mig.compute_instance", "MIG compute instance", Count, Fact, Neither, "The partition's number within its GPU instance."},
        {"partition.index", "Partition number", Count, Fact, Neither, "The partition's number within its card."},
        {"recording.number", "Device number when recorded", Text, Fact, Neither, "The number that `list` gave the device on its machine; an opened recording keeps it."},
        {"partition.count", "Visible partitions", Count, Fact, Neither, "How many partitions of the card this user can see."},
    });
}

Rows host()
{
    return table({
        {"host.name", "Host name", Text, Fact, Neither, "The name that the machine gives itself."},
        {"host.machine_id", "Machine ID", Text, Fact, Neither, "A keyed hash of /etc/machine-id, which names the installed system. Cloned images share it."},
        {"host.hardware_id", "Hardware ID", Text, Fact, Neither, "A keyed hash of the firmware's UUID, or else of the board's or product's serial. Usually only root can read those."},
        {"host.example", "Example", Flag, Fact, Neither, "Marks a snapshot that comes with dieshot: real hardware, but not yours."},
        {"host.partial", "Partial snapshot", Flag, Fact, Neither, "Marks the snapshot of a report on chosen devices."},
        {"host.announced_cards", "GPU count in the tool's output", Count, Fact, Neither, "How many cards a tool's output says that the machine has."},
        {"host.os", "Operating system", Text, Fact, Neither, "The distribution and its release."},
        {"host.kernel", "Kernel", Text, Fact, Neither, "The running kernel's name and release."},
        {"host.architecture", "Processor architecture", Text, Fact, Neither, "The instruction set that the system runs."},
        {"host.product", "System", Text, Fact, Neither, "The maker and model of the machine, from its firmware."},
        {"host.board", "Board", Text, Fact, Neither, "The maker and model of the main board."},
        {"host.firmware", "Firmware", Text, Fact, Neither, "The version of the BIOS or UEFI."},
        {"host.cpu", "Processor", Text, Fact, Neither, "The processor's model name."},
        {"host.memory", "Memory", Bytes, Fact, Higher, "The main memory that the kernel can use."},
        {"host.numa_nodes", "NUMA nodes", Count, Fact, Neither, "The number of memory nodes."},
        {"host.allowed_cpus", "Allowed CPUs", Text, Live, Neither, "The CPUs that dieshot was allowed to run on, such as those allocated to a job."},
        {"host.uptime", "Uptime", Seconds, Live, Neither, "How long ago the machine started."},
        {"host.boot_id", "Boot ID", Text, Live, Neither, "A random ID that the kernel generates at each boot."},
        {"host.container", "In a container", Flag, Fact, Neither, "Whether dieshot ran inside a container."},
        {"host.secure_boot", "Secure Boot", Flag, Fact, Neither, "Whether the firmware starts only signed systems."},
        {"host.signed_modules_only", "Module signatures enforced", Flag, Fact, Neither, "Whether the kernel refuses a module whose signature it cannot check."},
        {"host.input_notes", "Notes on the input", List, Fact, Neither, "What a pasted or opened text held that was not read."},
    });
}

Rows driver()
{
    return table({
        {"driver.kernel", "Kernel driver", Text, Fact, Neither, "The kernel module that is bound to the device."},
        {"driver.version", "Driver version", Text, Fact, Neither, "The release of the vendor's driver."},
        {"driver.last_branch", "Last driver branch", Text, Fact, Neither, "The last branch of the vendor's driver that supports this card; absent while the newest does."},
        {"driver.cuda_version", "Highest supported CUDA version", Text, Fact, Higher, "The newest CUDA that the driver supports, shown as CUDA Version in nvidia-smi. It says nothing about installed toolkits."},
        {"driver.device_node", "Device node", Text, Fact, Neither, "The file through which programs reach the device."},
        {"driver.render_node", "Render node", Text, Fact, Neither, "The file through which graphics and media programs reach the device."},
        {"driver.access", "Access to device nodes", Text, Fact, Neither, "Whether this user may open the driver's files: granted, denied, withheld or absent."},
        {"driver.access_group", "Device node's group", Text, Fact, Neither, "The group that owns a device node which this user may not open."},
        {"driver.module_installed", "Module installed", Flag, Fact, Neither, "For an NVIDIA card without a driver: whether the running kernel has NVIDIA's module."},
        {"driver.uvm_node", "UVM device node", Flag, Fact, Neither, "Whether /dev/nvidia-uvm exists, which CUDA needs and creates if it has permission."},
        {"driver.persistence", "Persistence mode", Flag, Fact, Neither, "Whether the driver keeps the device ready while no program uses it."},
        {"driver.virtualization", "Virtualisation", Text, Fact, Neither, "How the device is shared with, or passed to, a virtual machine."},
        {"vgpu.license", "vGPU licence", Text, Fact, Neither, "licensed, unlicensed, or grace period while it has none and is not yet restricted."},
        {"nvml.gsp_version", "GSP firmware", Text, Fact, Neither, "The version of the firmware on the GPU's system processor."},
        {"nvml.index", "NVML index", Count, Fact, Neither, "The device's number in nvidia-smi."},
        {"cuda.index", "CUDA index", Count, Fact, Neither, "The device's number in CUDA programs started with this environment."},
        {"mig.enabled", "MIG mode", Flag, Fact, Neither, "Whether the card is set up to be split into MIG instances."},
        {"mig.pending", "Pending MIG mode", Flag, Fact, Neither, "The MIG mode that the next reset will bring."},
        {"amd.kfd_node", "KFD node", Count, Fact, Neither, "The device's number in AMD's compute driver."},
        {"amd.compute_partitioning", "Compute partitioning", Text, Fact, Neither, "SPX is the whole card; DPX, TPX, QPX and CPX split it in 2, 3, 4 or by die."},
        {"amd.memory_partitioning", "Memory partitioning", Text, Fact, Neither, "Into how many NUMA nodes the memory is split, such as NPS4."},
        {"amd.performance_level", "Performance level", Text, Fact, Neither, "Whether the driver chooses the clocks (auto) or they are held."},
    });
}

Rows state()
{
    return table({
        {"status", "Status", Text, Live, Neither, "Whether the device answers: ok, asleep, lost, unresponsive, unreachable or unread."},
        {"load.core", "Load", Ratio, Live, Neither, "Utilization: the percentage of the last sample period in which the device was running work (GPU-Util in nvidia-smi)."},
        {"load.memory", "Memory load", Ratio, Live, Neither, "The percentage of the last sample period in which memory was read or written; not how full the memory is."},
        {"load.encoder", "Encoder load", Ratio, Live, Neither, "How busy the video encoders are."},
        {"load.decoder", "Decoder load", Ratio, Live, Neither, "How busy the video decoders are."},
        {"load.video", "Video load", Ratio, Live, Neither, "How busy the engine is that both encodes and decodes video."},
        {"activity.limit", "Limited by", Text, Live, Neither, "What has limited the work of the last ten seconds: idle, compute, memory, transfer, parallelism or host. Known only while monitoring."},
        {"activity.engine", "Kernels running", Ratio, Live, Neither, "The percentage of the time since the last sample in which a kernel ran. Unlike the load, it leaves out copies."},
        {"activity.units", "SMs active", Ratio, Live, Neither, "The percentage of the compute units that had work, averaged over the time since the last sample."},
        {"activity.occupancy", "Occupancy", Ratio, Live, Neither, "The resident warps as a percentage of the maximum, averaged over all compute units."},
        {"activity.matrix", "Tensor Cores active", Ratio, Live, Neither, "The percentage of cycles in which the Tensor Cores were active."},
        {"activity.fp64", "FP64 units active", Ratio, Live, Neither, "The percentage of cycles in which the double-precision units were active, not counting Tensor Cores."},
        {"activity.fp32", "FP32 units active", Ratio, Live, Neither, "The percentage of cycles in which the single-precision units were active."},
        {"activity.fp16", "FP16 units active", Ratio, Live, Neither, "The percentage of cycles in which the half-precision units were active."},
        {"activity.integer", "Integer units active", Ratio, Live, Neither, "The percentage of cycles in which the integer units were active."},
        {"activity.memory", "Memory bandwidth used", Ratio, Live, Neither, "The percentage of the memory bandwidth that was used. AMD gives its memory controller's activity."},
        {"processes.count", "Processes", Count, Live, Neither, "The number of programs that hold the device open for work."},
        {"display.active", "Display active", Flag, Live, Neither, "Whether the device is driving a screen."},
        {"performance.state", "Performance state", Text, Live, Neither, "From P0, the fastest, to P15, the lowest power."},
        {"throttle.reasons", "Throttle reasons", List, Live, Neither, "Why the clocks are currently below their maximum (Clocks Event Reasons in nvidia-smi)."},
        {"temperature.core", "Temperature", Celsius, Live, Lower, "The chip's temperature."},
        {"temperature.hotspot", "Hot spot temperature", Celsius, Live, Lower, "The highest of the chip's many sensors."},
        {"temperature.memory", "Memory temperature", Celsius, Live, Lower, "The memory's temperature."},
        {"temperature.margin", "Thermal margin", Celsius, Live, Higher, "Degrees left below the maximum operating temperature; it falls to 0 as the card heats."},
        {"temperature.max_operating", "Maximum operating temperature", Celsius, Fact, Neither, "Above this temperature the driver lowers the clocks."},
        {"temperature.target", "Target temperature", Celsius, Fact, Neither, "The temperature that a GeForce card holds under load by lowering its boost."},
        {"temperature.slowdown", "Slowdown temperature", Celsius, Fact, Neither, "At this temperature the hardware cuts the clocks sharply."},
        {"temperature.shutdown", "Shutdown temperature", Celsius, Fact, Neither, "At this temperature the card turns itself off."},
        {"temperature.hotspot_max", "Maximum hot spot temperature", Celsius, Fact, Neither, "At this temperature the card lowers its clocks."},
        {"temperature.memory_max", "Maximum memory temperature", Celsius, Fact, Neither, "Above this temperature the driver slows the card to cool its memory."},
        {"temperature.slowdown_margin", "Slowdown margin", Celsius, Fact, Neither, "The thermal margin at which the hardware cuts the clocks; not a temperature."},
        {"temperature.shutdown_margin", "Shutdown margin", Celsius, Fact, Neither, "The thermal margin at which the card turns itself off; not a temperature."},
        {"fan.speed", "Fan", Ratio, Live, Neither, "How hard the fan is driven; NVIDIA's figure may exceed 100%.", PlausibleRange{0, 2}},
        {"fan.rpm", "Fan speed", RevolutionsPerMinute, Live, Neither, "How fast the first fan turns."},
        {"power.draw", "Power", Watts, Live, Neither, "What the board draws; recent NVIDIA cards average it over a second, and an APU's includes the CPU."},
        {"power.reading_interval", "Power sampling interval", Seconds, Live, Neither, "How often the driver updates the power reading that benchmarks use."},
        {"power.limit", "Power limit", Watts, Fact, Higher, "The limit that is in force."},
        {"power.default_limit", "Default power limit", Watts, Fact, Higher, "The limit that the board starts with."},
        {"power.min_limit", "Minimum power limit", Watts, Fact, Neither, "The lowest limit that can be set."},
        {"power.max_limit", "Maximum power limit", Watts, Fact, Higher, "The highest limit that can be set."},
        {"power.voltage", "Core voltage", Volts, Live, Neither, "The supply voltage of the compute units."},
        {"power.energy", "Energy used", Joules, Counter, Neither, "Since the driver was loaded; NVML is queried only in a deep scan."},
        {"power.runtime_state", "Runtime power state", Text, Live, Neither, "Whether the kernel has suspended the device to save power."},
    });
}

Rows compute()
{
    return table({
        {"compute.units", "Compute units", Count, Fact, Higher, "SMs on NVIDIA's GPUs, CUs on AMD's, execution units on Intel's, and cores on a CPU.", below16Bits},
        {"compute.cores_per_unit", "Cores per compute unit", Count, Fact, Higher, "FP32 lanes in each compute unit."},
        {"compute.cores", "Cores", Count, Fact, Higher, "FP32 lanes on a GPU; physical cores on a CPU."},
        {"amd.compute_dies", "Compute dies", Count, Fact, Higher, "The chiplets over which the compute units are spread."},
        {"nvml.cores", "Cores reported by NVML", Count, Fact, Higher, "The driver's own count of the whole card's cores."},
        {"cpu.threads", "Hardware threads", Count, Fact, Higher, "Logical processors that are online."},
        {"cpu.packages", "Sockets", Count, Fact, Neither, "The number of processor packages."},
        {"cpu.instruction_sets", "Instruction sets", List, Fact, Neither, "The vector and matrix extensions that the processor offers."},
        {"compute.warp_size", "Warp size", Count, Fact, Neither, "Threads that execute in step."},
        {"compute.clock", "Clock", Hertz, Live, Neither, "The compute units' clock now."},
        {"compute.max_clock", "Maximum clock", Hertz, Fact, Higher, "The highest clock that the driver lists for the compute units; CUDA gives the typical boost clock instead."},
        {"compute.boost_clock", "Boost clock", Hertz, Fact, Higher, "The clock that the card is rated at, and at which its theoretical rates are stated. It may run faster or slower."},
        {"intel.clock_limit", "Clock limit", Hertz, Fact, Higher, "The highest clock that the driver is set to allow."},
        {"video.clock", "Video clock", Hertz, Live, Neither, "The video engines' clock now."},
        {"compute.peak_fp32", "Theoretical FP32 rate", FlopsPerSecond, Fact, Higher, "One fused multiply-add per lane and cycle at the boost clock."},
        {"compute.peak_fp64", "Theoretical FP64 rate", FlopsPerSecond, Fact, Higher, "The double-precision rate at the boost clock, without Tensor Cores."},
        {"compute.peak_fp16", "Theoretical FP16 rate", FlopsPerSecond, Fact, Higher, "The packed half-precision rate at the boost clock, without Tensor Cores."},
        {"compute.peak_int32", "Theoretical INT32 rate", OpsPerSecond, Fact, Higher, "The rate of 32-bit integer multiply-adds at the boost clock."},
        {"matrix.present", "Tensor Cores", Flag, Fact, Higher, "Whether programs can use Tensor Cores, or AMD's Matrix Cores or Intel's XMX engines."},
        {"matrix.peak_fp16", "Theoretical Tensor Core FP16", FlopsPerSecond, Fact, Higher, "The dense FP16 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) with FP32 accumulation, at the boost clock, which the power limit seldom allows."},
        {"matrix.peak_bf16", "Theoretical Tensor Core BF16", FlopsPerSecond, Fact, Higher, "The dense BF16 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) at the boost clock."},
        {"matrix.peak_tf32", "Theoretical Tensor Core TF32", FlopsPerSecond, Fact, Higher, "The dense TF32 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) at the boost clock."},
        {"matrix.peak_fp8", "Theoretical Tensor Core FP8", FlopsPerSecond, Fact, Higher, "The dense FP8 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) at the boost clock."},
        {"matrix.peak_int8", "Theoretical Tensor Core INT8", OpsPerSecond, Fact, Higher, "The dense INT8 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) at the boost clock."},
        {"matrix.peak_fp64", "Theoretical Tensor Core FP64", FlopsPerSecond, Fact, Higher, "The dense FP64 rate of the Tensor Cores (AMD Matrix Cores, Intel XMX) at the boost clock."},
        {"compute.fp32_to_fp64_ratio", "FP32 to FP64 ratio", Count, Fact, Lower, "How many times faster single precision is, as the driver states it."},
        {"compute.mode", "Compute mode", Text, Fact, Neither, "Whether many programs, one or none may compute on the device."},
        {"compute.watchdog", "Kernel run-time limit", Flag, Fact, Neither, "Whether long kernels are stopped to keep a display responsive."},
        {"compute.concurrent_kernels", "Concurrent kernels", Flag, Fact, Higher, "Whether one program's kernels can run side by side."},
        {"compute.copy_engines", "Copy engines", Count, Fact, Higher, "Engines that move data while kernels run."},
    });
}

Rows memory()
{
    return table({
        {"memory.total", "Total memory", Bytes, Fact, Higher, "All of the device's memory; CUDA's figure excludes the memory that the driver reserves.", memorySize},
        {"memory.used", "Used memory", Bytes, Live, Neither, "What programs have allocated.", memorySize},
        {"memory.free", "Free memory", Bytes, Live, Neither, "What programs can still allocate.", memorySize},
        {"memory.reserved", "Reserved memory", Bytes, Live, Neither, "What the driver and firmware keep for themselves.", memorySize},
        {"memory.largest_allocation", "Maximum allocation size", Bytes, Fact, Higher, "The most that one buffer may hold."},
        {"memory.shared_with_host", "Shared with the host", Flag, Fact, Neither, "Whether the GPU uses the machine's main memory instead of its own."},
        {"memory.gtt_total", "System memory pool (GTT)", Bytes, Fact, Higher, "The main memory that the GPU may use besides its own."},
        {"memory.gtt_used", "System memory used (GTT)", Bytes, Live, Neither, "The part of that pool that is allocated.", memorySize},
        {"memory.carveout_total", "VRAM carve-out", Bytes, Fact, Neither, "The main memory that an APU's firmware reserves as VRAM, where programs get the larger system pool instead."},
        {"memory.carveout_used", "VRAM carve-out used", Bytes, Live, Neither, "The part of the carve-out that is allocated, mostly for the display.", memorySize},
        {"memory.maker", "Memory vendor", Text, Fact, Neither, "Who made the memory chips."},
        {"memory.clock", "Memory clock", Hertz, Live, Neither, "The memory's clock now."},
        {"memory.max_clock", "Maximum memory clock", Hertz, Fact, Higher, "The memory's highest clock."},
        {"memory.bus_width", "Bus width", Bits, Fact, Higher, "The width of the memory interface.", below16Bits},
        {"memory.peak_shared_bandwidth", "Theoretical shared-memory bandwidth", BytesPerSecond, Fact, Higher, "Every bank of every compute unit, each cycle, at the boost clock."},
        {"memory.peak_bandwidth", "Theoretical bandwidth", BytesPerSecond, Fact, Higher, "What the memory's pins can carry at the maximum clock."},
        {"ecc.enabled", "ECC", Flag, Fact, Neither, "Whether memory errors are detected and corrected."},
        {"ecc.pending", "Pending ECC mode", Flag, Fact, Neither, "The ECC setting that the next reboot will bring."},
        {"memory.bar1_total", "BAR1 size", Bytes, Fact, Higher, "The window through which the host and other cards address this memory."},
        {"memory.bar1_used", "BAR1 used", Bytes, Live, Neither, "The part of that window that is mapped.", memorySize},
        {"cache.l1", "L1 data cache", Bytes, Fact, Higher, "The first-level data caches of all cores together."},
        {"cache.l1_instruction", "L1 instruction cache", Bytes, Fact, Higher, "The first-level instruction caches of all cores together."},
        {"cache.l2", "L2 cache", Bytes, Fact, Higher, "All second-level cache of the device."},
        {"cache.l3", "L3 cache", Bytes, Fact, Higher, "All third-level cache of the device."},
        {"cache.line_size", "Cache line", Bytes, Fact, Neither, "The unit in which the first-level cache moves data."},
        {"memory.constant", "Constant memory", Bytes, Fact, Higher, "The space for a kernel's constant variables."},
        {"memory.shared_per_block", "Shared memory per block", Bytes, Fact, Higher, "What a block gets without asking for more."},
        {"memory.shared_per_block_max", "Shared memory per block, opt-in", Bytes, Fact, Higher, "What a block can get when its kernel asks for more."},
        {"memory.shared_per_unit", "Shared memory per compute unit", Bytes, Fact, Higher, "What the blocks on one compute unit divide among them."},
        {"memory.shared_bank_size", "Shared memory bank size", Bytes, Fact, Neither, "The width of one bank, from dieshot's table of architectures."},
        {"memory.shared_bank_size_max", "Maximum selectable bank size", Bytes, Fact, Neither, "Kepler can switch its banks to this width."},
        {"memory.registers_per_block", "Registers per block", Count, Fact, Higher, "32-bit registers that one block may use."},
        {"memory.registers_per_unit", "Registers per compute unit", Count, Fact, Higher, "32-bit registers in each compute unit."},
        {"memory.max_pitch", "Maximum pitch", Bytes, Fact, Higher, "The longest row that a two-dimensional copy accepts."},
        {"memory.texture_alignment", "Texture alignment", Bytes, Fact, Neither, "The boundary on which a texture's data must start."},
        {"memory.texture_pitch_alignment", "Texture pitch alignment", Bytes, Fact, Neither, "The multiple to which a texture's rows must be padded."},
        {"memory.surface_alignment", "Surface alignment", Bytes, Fact, Neither, "The boundary on which a surface's data must start."},
        {"memory.host_mapping", "Host memory mapping", Flag, Fact, Higher, "Whether kernels can address pinned host memory."},
        {"memory.unified_addressing", "Unified addressing", Flag, Fact, Higher, "Whether host and device share one address space."},
        {"memory.managed", "Managed memory", Flag, Fact, Higher, "Whether the driver can migrate memory between host and device on demand."},
        {"memory.concurrent_managed", "Concurrent managed access", Flag, Fact, Higher, "Whether the host may touch managed memory while a kernel runs."},
    });
}

Rows bus()
{
    return table({
        {"pci.address", "PCI address", Text, Fact, Neither, "Domain, bus, device and function."},
        {"pci.vendor_id", "Vendor ID", Text, Fact, Neither, "The chip maker's PCI number, in hexadecimal."},
        {"pci.device_id", "Device ID", Text, Fact, Neither, "The chip's PCI number, in hexadecimal."},
        {"pci.subsystem_vendor_id", "Subsystem vendor ID", Text, Fact, Neither, "The board maker's PCI number, in hexadecimal."},
        {"pci.subsystem_id", "Subsystem ID", Text, Fact, Neither, "The board's PCI number, in hexadecimal."},
        {"pci.revision", "Revision", Text, Fact, Neither, "The chip's revision, in hexadecimal."},
        {"pci.class", "Class", Text, Fact, Neither, "The kind of PCI function: 03 is display and 12 is accelerator."},
        {"pci.name", "Name in pci.ids", Text, Fact, Neither, "What this machine's PCI database calls the chip."},
        {"pci.host_bridge", "Host bridge", Text, Fact, Neither, "The domain and bus of the processor's bridge that the device is connected to."},
        {"pci.bridges", "Bridges", List, Fact, Neither, "The ports between the host bridge and the device, from the top down."},
        {"pci.largest_bar", "Largest BAR", Bytes, Fact, Higher, "The largest address window through which the host reaches the device's memory."},
        {"pci.iommu", "IOMMU", Text, Fact, Neither, "Whether the device's memory accesses are translated or passed through, or the IOMMU is off."},
        {"pci.acs_bridges", "Bridges with ACS", List, Fact, Neither, "The ports above it that send traffic between devices up to the processor; only root can read this."},
        {"pcie.generation", "Current PCIe generation", Count, Live, Higher, "The link's generation now; an idle link may drop to save power.", pcieGeneration},
        {"pcie.width", "Current PCIe link width", Count, Live, Higher, "The lanes in use now; an idle link may narrow.", pcieWidth},
        {"pcie.max_generation", "Maximum PCIe generation", Count, Fact, Higher, "The highest generation that both the card and the slot support.", pcieGeneration},
        {"pcie.max_width", "Maximum PCIe link width", Count, Fact, Higher, "The number of lanes that both the card and the slot support.", pcieWidth},
        {"pcie.peak_bandwidth", "Theoretical link bandwidth", BytesPerSecond, Fact, Higher, "One direction, at the maximum generation and width of card and slot, before packet overhead."},
        {"pcie.peak_duplex_bandwidth", "Theoretical link bandwidth both ways", BytesPerSecond, Fact, Higher, "The sum of both directions."},
        {"pcie.card_generation", "Card's PCIe generation", Count, Fact, Higher, "The highest generation that the card supports.", pcieGeneration},
        {"pcie.card_width", "Card's PCIe link width", Count, Fact, Higher, "The lanes that the card has.", pcieWidth},
        {"pcie.wired_width", "PCIe lanes wired", Count, Fact, Higher, "The lanes that this product connects, from dieshot's tables; its chip may report more."},
        {"pcie.slot_generation", "Slot's PCIe generation", Count, Fact, Higher, "The highest generation that the card's upstream port supports.", pcieGeneration},
        {"pcie.slot_width", "Slot's PCIe link width", Count, Fact, Higher, "The lanes that the card's upstream port has.", pcieWidth},
        {"pcie.sent", "PCIe TX throughput", BytesPerSecond, Live, Neither, "Traffic from the card: the mean since the last sample, or over 20 ms on NVIDIA's cards before Hopper; read only while monitoring or in a deep scan.", PlausibleRange{0, 1e12}},
        {"pcie.received", "PCIe RX throughput", BytesPerSecond, Live, Neither, "Traffic to the card, measured in the same way as the TX throughput.", PlausibleRange{0, 1e12}},
        {"nvlink.sent", "NVLink TX throughput", BytesPerSecond, Live, Neither, "Traffic from the card: the mean of all its links since the last sample; read only while monitoring, on Hopper and newer GPUs.", PlausibleRange{0, 1e13}},
        {"nvlink.received", "NVLink RX throughput", BytesPerSecond, Live, Neither, "Traffic to the card, measured in the same way as the TX throughput.", PlausibleRange{0, 1e13}},
        {"nvlink.peers", "NVLink peers", List, Fact, Neither, "What each active link leads to: a card's address, a switch or the CPU."},
        {"nvlink.inactive", "Inactive NVLinks", Count, Fact, Lower, "Links that the card has and that are down or lead nowhere."},
        {"nvlink.speed", "NVLink speed", BytesPerSecond, Fact, Higher, "Of each link, one way, as the driver states it."},
        {"fabric.state", "Fabric state", Text, Fact, Neither, "How far the card has joined the NVSwitch fabric: not started, in progress or completed."},
        {"fabric.faults", "Fabric faults", List, Fact, Neither, "What the driver finds wrong with the card's place in that fabric."},
        {"xgmi.hive", "XGMI hive", Text, Fact, Neither, "Equal on the AMD cards that are joined by direct links."},
        {"xgmi.peers", "XGMI peers", List, Fact, Neither, "The cards that this one reaches over such links."},
        {"xelink.peers", "Xe Link peers", List, Fact, Neither, "The card that each working port leads to."},
        {"cuda.peers", "Peer access in CUDA", List, Fact, Neither, "The CUDA indices of the devices whose memory this one can access."},
        {"hip.peers", "Peer access in HIP", List, Fact, Neither, "The HIP indices of the devices whose memory this one can access."},
        {"levelzero.peers", "Peer access in Level Zero", List, Fact, Neither, "The Level Zero indices of the cards whose memory this one can access."},
    });
}

Rows errors()
{
    return table({
        {"ecc.corrected", "Corrected ECC errors", Count, Counter, Lower, "Since the driver was loaded."},
        {"ecc.uncorrected", "Uncorrected ECC errors", Count, Counter, Lower, "Since the driver was loaded."},
        {"ecc.corrected_lifetime", "Corrected ECC errors, lifetime", Count, Counter, Lower, "Kept on the card across reboots."},
        {"ecc.uncorrected_lifetime", "Uncorrected ECC errors, lifetime", Count, Counter, Lower, "Kept on the card across reboots."},
        {"ecc.sram_threshold_exceeded", "SRAM threshold exceeded", Flag, Fact, Lower, "Whether the on-chip memory has had so many uncorrectable errors that the card qualifies for an RMA."},
        {"ecc.unrepairable", "Unrepairable memory", Flag, Fact, Lower, "Whether the memory has a fault for which the card has no spare."},
        {"ecc.repair_pending", "Repair pending", Flag, Fact, Lower, "Whether a bad memory channel or group of SMs stays in use until the next reset."},
        {"retired_pages.corrected", "Pages retired, single-bit", Count, Counter, Lower, "Memory pages taken out of use after repeated correctable errors.", below16Bits},
        {"retired_pages.uncorrected", "Pages retired, double-bit", Count, Counter, Lower, "Memory pages taken out of use after an uncorrectable error.", below16Bits},
        {"retired_pages.pending", "Page retirement pending", Flag, Live, Lower, "Whether a bad page stays in use until the next reboot."},
        {"remapped_rows.corrected", "Rows remapped, correctable", Count, Counter, Lower, "Memory rows replaced by spares after correctable errors.", below16Bits},
        {"remapped_rows.uncorrected", "Rows remapped, uncorrectable", Count, Counter, Lower, "Memory rows replaced by spares after uncorrectable errors.", below16Bits},
        {"remapped_rows.pending", "Row remap pending", Flag, Live, Lower, "Whether a bad row stays in use until the next reset."},
        {"remapped_rows.failed", "Row remap failed", Flag, Live, Lower, "Whether a bad row could not be replaced."},
        {"amd.ras_corrected", "Corrected errors, all blocks", Count, Counter, Lower, "The sum over the chip's blocks, memory included, since the driver was loaded."},
        {"amd.ras_uncorrected", "Uncorrected errors, all blocks", Count, Counter, Lower, "Uncorrectable errors in all of the chip's blocks since the driver was loaded."},
        {"amd.ras_deferred", "Deferred errors, all blocks", Count, Counter, Lower, "Errors that could not be corrected, and whose data was marked as bad so that only its use fails."},
        {"amd.bad_pages", "Bad pages", Count, Counter, Lower, "Memory pages that the driver has found faulty."},
        {"amd.bad_pages_unretired", "Bad pages still in use", Count, Counter, Lower, "Bad pages that the driver could not retire."},
        {"pcie.replays", "PCIe replays", Count, Counter, Lower, "Packets that the link had to send again."},
        {"nvlink.errors", "NVLink errors", Count, Counter, Lower, "Checksum errors and replays on all its links, which the links have corrected."},
        {"nvlink.recoveries", "NVLink recoveries", Count, Counter, Lower, "How often one of its links had to be trained again."},
        {"nvml.inforom_valid", "InfoROM valid", Flag, Fact, Higher, "Whether the checksums of the board's own data are right."},
        {"nvidia.recovery_action", "Recovery action", Text, Fact, Neither, "What the driver asks for to recover the card, such as reset or reboot; otherwise none."},
        {"nvidia.xids", "Xid errors", List, Fact, Neither, "The numbers of the errors that NVIDIA's driver has written to the kernel log."},
        {"nvidia.latest_xids", "Last occurrence of each Xid", List, Fact, Neither, "Each Xid number with the kernel's time of its latest entry, in seconds since the machine started."},
        {"nvidia.logged_recovery", "Logged recovery action", Text, Fact, Neither, "The recovery action that the latest Xid 154 asks for."},
        {"nvidia.earlier_xids", "Xids of earlier boots", List, Fact, Neither, "The Xids that an opened log holds only from before the machine last started."},
        {"driver.events", "Logged events", List, Fact, Neither, "What else the kernel log says of the card: each item is an event's name, and then when it last happened."},
        {"driver.earlier_events", "Events of earlier boots", List, Fact, Neither, "The events that an opened log holds only from before the machine last started."},
    });
}

Rows limits()
{
    return table({
        {"limits.threads_per_block", "Threads per block", Count, Fact, Higher, "The largest block that a launch may ask for."},
        {"limits.threads_per_unit", "Threads per compute unit", Count, Fact, Higher, "Threads that can be resident on one compute unit."},
        {"limits.blocks_per_unit", "Blocks per compute unit", Count, Fact, Higher, "Blocks that can be resident on one compute unit."},
        {"limits.block_x", "Block size, x", Count, Fact, Higher, "The most threads along a block's first dimension."},
        {"limits.block_y", "Block size, y", Count, Fact, Higher, "The most threads along a block's second dimension."},
        {"limits.block_z", "Block size, z", Count, Fact, Higher, "The most threads along a block's third dimension."},
        {"limits.grid_x", "Grid size, x", Count, Fact, Higher, "The most blocks along a grid's first dimension."},
        {"limits.grid_y", "Grid size, y", Count, Fact, Higher, "The most blocks along a grid's second dimension."},
        {"limits.grid_z", "Grid size, z", Count, Fact, Higher, "The most blocks along a grid's third dimension."},
    });
}

Rows software()
{
    return table({
        {"software.soname", "Library name (soname)", Text, Fact, Neither, "The file name by which programs ask for it."},
        {"software.package", "Package", Text, Fact, Neither, "The system's package that installed it, with its version."},
        {"software.release", "Driver release", Text, Fact, Neither, "The release of the driver that the library belongs to."},
        {"software.has_compiler", "Includes nvcc", Flag, Fact, Higher, "Without it the toolkit only runs programs, as the one in PyTorch's wheels does."},
        {"software.built_for_cuda", "Built for CUDA", Text, Fact, Neither, "The CUDA release that the library was compiled with."},
        {"software.built_for", "Built for", Text, Fact, Neither, "What a Python framework computes with: cpu, cuda, rocm or xpu."},
        {"software.built_for_rocm", "Built for ROCm", Text, Fact, Neither, "The ROCm release that the framework was compiled with."},
        {"software.kernel_targets", "Compiled GPU targets", List, Fact, Neither, "The chips that the framework has machine code or PTX for."},
        {"software.installer", "Installed by", Text, Fact, Neither, "One of pip, uv and conda, or ngc for NVIDIA's containers."},
        {"software.parts", "Python packages", List, Fact, Neither, "The installed packages that must be replaced together to get another build."},
        {"software.needed_libraries", "Missing wheels", List, Fact, Neither, "NVIDIA's wheels that the framework needs, and that are overwritten, gone or of another release."},
        {"software.found_libraries", "Wheels found instead", List, Fact, Neither, "For each missing wheel, the wheel whose files are installed instead, or none."},
        {"software.unusable_libraries", "Unusable wheels", List, Fact, Neither, "The wheels found instead that fail on any card and driver."},
        {"software.requested", "Selected by the user", Flag, Fact, Neither, "The user named this environment, so doctor gives its faults as warnings."},
        {"software.llvm_version", "LLVM", Text, Fact, Neither, "The LLVM release that the compiler is made of."},
        {"software.ptx_versions", "PTX ISA", List, Fact, Neither, "The PTX versions that it supports."},
        {"software.newest_ptx", "Newest PTX ISA", Text, Fact, Neither, "From a compiler that is too old to list them all."},
        {"software.nvidia_targets", "NVIDIA targets", List, Fact, Neither, "The NVIDIA chips that it can compile for."},
        {"software.amd_targets", "AMD targets", List, Fact, Neither, "The AMD chips that it can compile for."},
    });
}

Rows process()
{
    return table({
        {"process.name", "Name", Text, Fact, Neither, "The program's name."},
        {"process.job", "Job", Text, Fact, Neither, "The script or module that an interpreter runs, such as train.py, or else the program. It never holds an argument."},
        {"process.command", "Command", Text, Fact, Neither, "Its command line. That may hold secrets, so it is never saved in a snapshot."},
        {"process.user", "User", Text, Fact, Neither, "The account that runs it."},
        {"process.kind", "Kind", Text, Fact, Neither, "Whether it computes, draws or does both."},
        {"process.memory", "Memory", Bytes, Live, Neither, "The device memory that it holds.", memorySize},
        {"process.load", "GPU load", Ratio, Live, Neither, "The process's share of the device's time; read only while monitoring and by `processes`."},
        {"process.cpu", "CPU load", Ratio, Live, Neither, "Its processor time since it was last listed, or at first since it started. One busy core is 100%.", PlausibleRange{0, 1e4}},
        {"process.host_memory", "RAM", Bytes, Live, Neither, "The main memory that it has resident."},
        {"process.age", "Age", Seconds, Live, Neither, "The time since it started."},
        {"process.container", "Container", Text, Fact, Neither, "The engine and the id or name of the container that it runs in."},
        {"process.slurm_job", "Slurm job", Text, Fact, Neither, "The id of the Slurm job that it belongs to."},
    });
}

Rows textures()
{
    struct Family { const char* key; const char* label; const char* extents; };
    static constexpr std::array families{
        Family{"texture.1d", "1D texture", "width"},
        Family{"texture.2d", "2D texture", "width height"},
        Family{"texture.3d", "3D texture", "width height depth"},
        Family{"texture.3d_alternate", "3D texture, alternate shape", "width height depth"},
        Family{"texture.1d_layered", "1D layered texture", "width layers"},
        Family{"texture.2d_layered", "2D layered texture", "width height layers"},
        Family{"texture.1d_linear", "1D texture over linear memory", "width"},
        Family{"texture.2d_linear", "2D texture over linear memory", "width height pitch"},
        Family{"texture.1d_mipmapped", "1D mipmapped texture", "width"},
        Family{"texture.2d_mipmapped", "2D mipmapped texture", "width height"},
        Family{"texture.2d_gather", "2D gather texture", "width height"},
        Family{"texture.cubemap", "Cubemap texture", "width"},
        Family{"texture.cubemap_layered", "Layered cubemap texture", "width layers"},
        Family{"surface.1d", "1D surface", "width"},
        Family{"surface.2d", "2D surface", "width height"},
        Family{"surface.3d", "3D surface", "width height depth"},
        Family{"surface.1d_layered", "1D layered surface", "width layers"},
        Family{"surface.2d_layered", "2D layered surface", "width height layers"},
        Family{"surface.cubemap", "Cubemap surface", "width"},
        Family{"surface.cubemap_layered", "Layered cubemap surface", "width layers"},
    };
    // clang-format on

    Rows all;
    for (const Family& family : families) {
        for (const QString& extent : QString::fromLatin1(family.extents).split(u' ')) {
            PropertyInfo info{QString::fromLatin1(family.key) + u'.' + extent,
                              QString::fromLatin1(family.label) + ", " + extent,
                              Count,
                              Fact,
                              Higher,
                              QString("The largest %1, in elements.").arg(extent)};
            if (extent == "layers") {
                info.help = "The most layers.";
            } else if (extent == "pitch") {
                info.unit = Bytes;
                info.help = "The longest row, with its padding.";
            }
            all << info;
        }
    }
    return all;
}

} // namespace dieshot::rows
