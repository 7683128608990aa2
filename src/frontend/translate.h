// The front end after the preprocessor. Parsing and semantic analysis turn tokens into a typed
// abstract syntax tree (AST), and IR generation lowers that to IR.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "frontend/code_options.h"
#include "frontend/token.h"
#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/path_map.h"

namespace dagcc::frontend {

enum class Standard : uint8_t { C89, C99, C11, C17, C23 };

struct LanguageOptions {
  Standard standard = Standard::C17;
  bool gnuKeywords = true;        // -std=gnu*: `asm`, `typeof` and `inline` need no underscores.
  bool gnuInline = false;         // -fgnu89-inline; C89 implies it.
  bool floatConstants = false;    // -fsingle-precision-constant
  bool fcommon = false;           // -fcommon
  bool optimizes = false;         // Some builtins are then answered by the optimizer.
  bool exceptions = false;        // -fexceptions
  bool builtins = true;           // Off under -fno-builtin and -ffreestanding.
  bool pedantic = false;          // -pedantic: warn of what ISO C forbids.
  bool pedanticErrors = false;    // -pedantic-errors: refuse it.
  bool checks = false;            // The IR is for `dagcc run --check`.
  bool declaresMembers = false;   // The IR keeps how C declares each member, for advice on layout.
  bool describesStructs = false;  // The IR gets each struct as C sees it, for the explorer.
  CodeOptions code;
  ir::Visibility visibility = ir::Visibility::Default;   // -fvisibility=
  ir::TlsModel tlsModel = ir::TlsModel::GeneralDynamic;  // -ftls-model=
  std::vector<PathMap> macroPathMaps;                    // -fmacro-prefix-map
  std::optional<uint8_t> automaticFill;                  // -ftrivial-auto-var-init: the byte.

  std::function<void(std::string_view text)> dumpAst;  // --dump=ast, if set.
};

// Adds the translation unit to `module`, which must be empty and whose `names` hold the tokens'
// spellings. The last token must be an End. After an error the module must not be used.
void translate(std::span<const Token> tokens, const LanguageOptions& options, ir::Module& module,
               Diagnostics& diagnostics);

// The answers to __has_attribute and __has_builtin.
bool supportsAttribute(std::string_view name);
bool supportsBuiltin(std::string_view name);

Treatments attributeTreatments();
Treatments pragmaTreatments();
Treatments builtinTreatments();

}  // namespace dagcc::frontend
