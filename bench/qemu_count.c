/* A qemu-user plugin that counts what a guest program does, and writes that as JSON.
   Its options are out=FILE; memory=on for accesses and modelled cache misses as well; and blocks=on
   for the address, length and number of runs of each straight stretch of code.
   It declares the few plugin calls it needs (API version 1, QEMU 7.2): Debian ships no header. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t PluginId;
typedef void (*MemoryHook)(unsigned cpu, uint32_t info, uint64_t address, void* data);
enum { NO_REGISTERS = 0, INLINE_ADD = 0, READS_AND_WRITES = 3 };

void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, void* block));
void qemu_plugin_register_vcpu_tb_exec_inline(void* block, int op, void* counter, uint64_t step);
void qemu_plugin_register_vcpu_mem_cb(void* insn, MemoryHook, int flags, int kinds, void* data);
void qemu_plugin_register_atexit_cb(PluginId, void (*)(PluginId, void*), void* data);
size_t qemu_plugin_tb_n_insns(const void* block);
void* qemu_plugin_tb_get_insn(const void* block, size_t index);
uint64_t qemu_plugin_tb_vaddr(const void* block);
unsigned qemu_plugin_mem_size_shift(uint32_t info);

int qemu_plugin_version = 1;

/* A Cortex-A9's L1 data cache: 32 KiB, 4 ways, 32-byte lines. Each set is kept newest first. */
enum { LINE_BITS = 5, WAYS = 4, SETS = 256 };
static uint64_t cache[SETS][WAYS];
static uint64_t instructions, accesses, misaligned, misses;
static bool watch_memory, watch_blocks;
static struct Block {
  uint64_t address, length, runs;
  struct Block* next;
}* blocks;
static char out_path[4096];

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void* data) {
  uint64_t line = address >> LINE_BITS, *set = cache[line % SETS];
  int way = 0;
  while (way < WAYS - 1 && set[way] != line) way++;
  accesses++;
  misses += set[way] != line;
  misaligned += address % (1u << qemu_plugin_mem_size_shift(info)) != 0;
  memmove(set + 1, set, way * sizeof *set);
  set[0] = line;
}

static void on_block(PluginId id, void* block) {
  size_t n = qemu_plugin_tb_n_insns(block);
  qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, &instructions, n);
  if (watch_blocks) {
    struct Block* record = malloc(sizeof *record);
    *record = (struct Block){qemu_plugin_tb_vaddr(block), n, 0, blocks};
    blocks = record;
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, &record->runs, 1);
  }
  for (size_t i = 0; watch_memory && i < n; i++)
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, NO_REGISTERS,
                                     READS_AND_WRITES, NULL);
}

static void on_exit_(PluginId id, void* data) {
  FILE* out = *out_path ? fopen(out_path, "w") : stderr;
  if (!out) return;
  fprintf(out, "{\"instructions\": %" PRIu64, instructions);
  if (watch_memory)
    fprintf(out,
            ", \"accesses\": %" PRIu64 ", \"misaligned\": %" PRIu64 ", \"l1d_misses\": %" PRIu64,
            accesses, misaligned, misses);
  for (const struct Block* block = blocks; block; block = block->next)
    fprintf(out, "%s[%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]%s",
            block == blocks ? ", \"blocks\": [" : ", ", block->address, block->length, block->runs,
            block->next ? "" : "]");
  fputs("}\n", out);
  fflush(out);
}

int qemu_plugin_install(PluginId id, const void* info, int argc, char** argv) {
  for (int i = 0; i < argc; i++) {
    if (!strcmp(argv[i], "memory=on")) watch_memory = true;
    if (!strcmp(argv[i], "blocks=on")) watch_blocks = true;
    if (!strncmp(argv[i], "out=", 4)) snprintf(out_path, sizeof out_path, "%s", argv[i] + 4);
  }
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
  qemu_plugin_register_atexit_cb(id, on_exit_, NULL);
  return 0;
}
