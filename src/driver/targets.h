// The target registry: the one list of targets, with the tools that assemble, link and run code for
// each.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "codegen/codegen.h"
#include "ir/target_info.h"
#include "run/libc/platform.h"

namespace dagcc::driver {

struct Tool {
  std::string_view program;
  std::string_view howToGet;
};

// An -m flag that chooses a processor, or a part of one. Of those with the same text before `=`,
// the last one counts.
struct ProcessorFlag {
  std::string_view flag;
  unsigned features = 0;     // See ir::TargetOptions.
  std::string_view implies;  // A flag that holds unless one of its kind is given.
};

struct TargetEntry {
  std::string_view name;
  ir::TargetInfo (*info)(const ir::TargetOptions&);
  std::shared_ptr<const dag::Target> (*backEnd)(const ir::TargetInfo&);
  // GCC's -m flags for what dagcc does anyway. They are accepted, and given to `gcc`.
  std::vector<std::string_view> machineFlags;
  std::vector<ProcessorFlag> processors;
  // For a target whose -march= has more values than `processors` could list.
  ir::Architecture (*readArchitecture)(std::string_view) = nullptr;
  std::string_view multiarch;  // The target's directory under a sysroot's usr/include.
  Tool gcc;                    // Assembles and links.
  Tool emulator;               // Runs what `gcc` links. Without one, dagcc's simulator is used.
  std::optional<sim::Platform> platform;  // The ABI of its C library, if the interpreter has it.
};

// The first is the default.
std::span<const TargetEntry> targets();

}  // namespace dagcc::driver
