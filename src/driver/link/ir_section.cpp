// The format: the line `dagcc IR VERSION`, then one Zstandard frame with a checksum. That holds the
// binding flags, an empty flag, the additive flags and another empty flag, each ended by a zero
// byte, and then the module. Every later release must still read this version.
#include "driver/link/ir_section.h"

#include <zstd.h>

#include <algorithm>
#include <memory>

#include "driver/options/settle.h"
#include "ir/link/stored_module.h"

namespace dagcc::driver {
namespace {

constexpr std::string_view kIrMagic = "dagcc IR ";
constexpr std::string_view kIrVersion = "1";
constexpr size_t kLargestIrSection = SourceFiles::kMostBytes * 2;

std::string compress(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
  return frame;
}

std::string decompress(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string bytes(size <= kLargestIrSection ? size : 0, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size ||
      size > kLargestIrSection)
    throw ir::DamagedModule{"it is damaged"};
  return bytes;
}

}  // namespace

CodeFlags codeFlagsOf(const Invocation& invocation) {
  const ir::Options& passes = invocation.passes;
  const ir::TargetOptions& target = invocation.targetOptions;
  CodeFlags flags;
  const auto addIf = [](std::vector<std::string>& list, bool holds, std::string flag) {
    if (holds) list.push_back(std::move(flag));
  };
  addIf(flags.binding, !passes.optimizes(), "-O0");
  addIf(flags.binding, !target.simd, "-mno-simd");
  const auto infoFor = targetOf(invocation).info;
  const bool takesAnyAddress = infoFor(target).takesAnyAddress;
  addIf(flags.binding, takesAnyAddress != infoFor({}).takesAnyAddress,
        takesAnyAddress ? "-munaligned-access" : "-mno-unaligned-access");
  addIf(flags.binding, !invocation.language.builtins, "-fno-builtin");
  addIf(flags.binding, passes.allowsStoreDataRaces, "-fallow-store-data-races");
  for (const std::string& pass : passes.disabled) flags.binding.push_back("-fno-" + pass);
  for (const std::string& name : passes.disabledPatterns)
    flags.binding.push_back("-fno-pattern=" + name);
  std::ranges::sort(flags.binding);
  // All of them, since one that names the default may override what another implies.
  for (const std::string& flag : invocation.machineFlags)
    addIf(flags.binding, !invocation.processorFlags.empty(), flag);
  for (const std::string& flag : invocation.assemblerFlags)
    addIf(flags.binding, !flag.starts_with("-fdebug-") && !flag.starts_with("-Wa,-g"), flag);

  const std::string& pic = invocation.requests.positionIndependence;
  flags.additive.push_back(fmt::format("-O{}", static_cast<int>(passes.level)));
  addIf(flags.additive, !pic.empty(), pic);
  addIf(flags.additive, !invocation.requests.semanticInterposition, "-fno-semantic-interposition");
  addIf(flags.additive, target.functionSections, "-ffunction-sections");
  addIf(flags.additive, target.dataSections, "-fdata-sections");
  addIf(flags.additive, passes.lineInfo, "-g1");
  addIf(flags.additive, invocation.describesVariables,
        fmt::format("-gdwarf-{}", invocation.dwarfVersion));
  return flags;
}

std::string packIrSection(const IrSection& section) {
  std::string bytes;
  for (const auto* flags : {&section.flags.binding, &section.flags.additive}) {
    for (const std::string& flag : *flags) bytes.append(flag) += '\0';
    bytes += '\0';
  }
  return fmt::format("{}{}\n", kIrMagic, kIrVersion) + compress(bytes + section.module);
}

std::optional<IrSection> unpackIrSection(std::string_view bytes) {
  const size_t end = bytes.find_first_not_of("0123456789", kIrMagic.size());
  if (!bytes.starts_with(kIrMagic) || end == std::string_view::npos || bytes[end] != '\n')
    throw ir::DamagedModule{"it is damaged"};
  const std::string_view version = bytes.substr(kIrMagic.size(), end - kIrMagic.size());
  if (version != kIrVersion)
    throw ir::DamagedModule{fmt::format("it is of version {}, and this dagcc knows only version {}",
                                        version, kIrVersion)};
  const std::string_view frame = bytes.substr(end + 1);
  const size_t frameSize = ZSTD_findFrameCompressedSize(frame.data(), frame.size());
  if (frameSize < frame.size() && frame.substr(frameSize).starts_with(kIrMagic))
    return std::nullopt;

  IrSection section{.module = decompress(frame)};
  size_t at = 0;
  for (auto* flags : {&section.flags.binding, &section.flags.additive}) {
    for (; at < section.module.size() && section.module[at] != '\0'; at += flags->back().size() + 1)
      flags->emplace_back(&section.module[at]);
    ++at;
  }
  section.module.erase(0, at);
  return section;
}

}  // namespace dagcc::driver
