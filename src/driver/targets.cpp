#include "driver/targets.h"

#include "targets/armv7/info.h"
#include "targets/armv7/target.h"
#include "targets/riscv64/info.h"
#include "targets/riscv64/target.h"
#include "targets/sunway/info.h"
#include "targets/sunway/target.h"

namespace dagcc::driver {

std::span<const TargetEntry> targets() {
  static const TargetEntry kTargets[] = {
      {.name = "armv7",
       .info = armv7::targetInfo,
       .backEnd = armv7::makeTarget,
       .machineFlags = {"-marm", "-march=armv7-a", "-mcpu=cortex-a9", "-mfpu=neon",
                        "-mfloat-abi=hard"},
       .processors = {{"-mcpu=cortex-a5", 0, "-mfpu=neon-vfpv4"},
                      {"-mcpu=cortex-a7", armv7::kDivide, "-mfpu=neon-vfpv4"},
                      {"-mcpu=cortex-a8"},
                      {"-mcpu=cortex-a12", armv7::kDivide, "-mfpu=neon-vfpv4"},
                      {"-mcpu=cortex-a15", armv7::kDivide, "-mfpu=neon-vfpv4"},
                      {"-mcpu=cortex-a17", armv7::kDivide, "-mfpu=neon-vfpv4"},
                      {"-mfpu=neon-vfpv4", armv7::kFusedMultiplyAdd}},
       .multiarch = "arm-linux-gnueabihf",
       .gcc = {"arm-linux-gnueabihf-gcc",
               "install Debian's gcc-arm-linux-gnueabihf and libc6-dev-armhf-cross"},
       .emulator = {"qemu-arm", "install Debian's qemu-user"},
       .platform = sim::kArmLinux},
      {.name = "sunway",
       .info = sunway::targetInfo,
       .backEnd = sunway::makeTarget,
       .machineFlags = {"-mcpu=sw6b", "-mieee", "-msimd"},
       .multiarch = "sw_64-linux-gnu",
       .gcc = {"sw_64-linux-gnu-gcc",
               "install the Sunway GCC under that name, or use -S, -flto or `dagcc run`, "
               "which need none"},
       .platform = sim::kSunwayLinux},
      {.name = "riscv64",
       .info = riscv64::targetInfo,
       .backEnd = riscv64::makeTarget,
       .machineFlags = {"-march=rv64gc", "-mabi=lp64d", "-mcmodel=medlow"},
       .processors = {{"-mcmodel=medany", riscv64::kAnyAddress}},
       .readArchitecture = riscv64::readArchitecture,
       .multiarch = "riscv64-linux-gnu",
       .gcc = {"riscv64-linux-gnu-gcc",
               "install Debian's gcc-riscv64-linux-gnu and libc6-dev-riscv64-cross"},
       .emulator = {"qemu-riscv64", "install Debian's qemu-user"},
       .platform = sim::kRiscvLinux},
  };
  return kTargets;
}

}  // namespace dagcc::driver
