#include "ir/link/internalize.h"

#include <algorithm>

namespace dagcc::ir {

bool isUsedByRuntime(std::string_view name) {
  // The symbols that glibc documents as a program's to define. If dagcc links, it also asks the
  // linker, which knows them all.
  // clang-format off
  constexpr std::string_view kNames[] = {
      "main", "memcpy", "memmove", "memset", "raise",
      "malloc", "calloc", "realloc", "free", "aligned_alloc", "memalign", "posix_memalign",
      "valloc", "pvalloc", "malloc_usable_size",
      "environ", "optarg", "opterr", "optind", "optopt", "re_syntax_options",
      "argp_program_version", "argp_program_version_hook", "argp_program_bug_address",
      "argp_err_exit_status", "obstack_alloc_failed_handler", "obstack_exit_failure",
      "error_print_progname", "error_one_per_line", "error_message_count",
      "program_invocation_name", "program_invocation_short_name"};
  // clang-format on
  return name.starts_with("__") || std::ranges::count(kNames, name) != 0;
}

std::vector<GlobalId> internalizable(const Module& module) {
  std::vector<GlobalId> found;
  // Assembly at file scope may name any of them.
  if (!module.assembly.empty()) return found;
  for (const GlobalId id : module.globals()) {
    const Global& global = module[id];
    const bool isOurs = global.isDefined() && global.linkage != Linkage::AvailableExternally;
    if (isOurs && !global.isLocal() && !global.isReachedUnseen() &&
        !isUsedByRuntime(module.nameOf(id)))
      found.push_back(id);
  }
  return found;
}

}  // namespace dagcc::ir
