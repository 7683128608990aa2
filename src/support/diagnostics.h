// Diagnostics: errors, warnings and optimization remarks, each printed as `file:line:col: kind:
// text` above its source line and a caret.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/fault.h"
#include "support/source.h"
#include "support/warnings.h"

namespace dagcc {

struct DiagnosticOptions {
  bool warnings = true;
  std::vector<std::string> remarkPasses;  // -Rpass=
  std::vector<std::string> missedPasses;  // -Rpass-missed=
  WarningSettings warningSettings;
  bool colour = false;
  unsigned errorLimit = 0;  // The error after this many throws InputRejected; 0 is no limit.
};

struct Remark {
  std::string_view pass;
  bool isMissed = false;
  SourceLoc loc;
  std::string text;
};

class Diagnostics {
 public:
  using Sink = std::function<void(std::string_view text)>;
  template <class... Args>
  using Format = fmt::format_string<Args...>;

  Diagnostics(const SourceFiles& files, Sink sink, DiagnosticOptions options = {})
      : files_(files), sink_(std::move(sink)), options_(std::move(options)) {}

  template <class... Args>
  Diagnostics& error(SourceLoc loc, Format<Args...> format, Args&&... args) {
    return report(true, Severity::Error, loc, format, fmt::make_format_args(args...));
  }
  // Reports an error after which the stage cannot continue.
  template <class... Args>
  [[noreturn]] void fatal(SourceLoc loc, Format<Args...> format, Args&&... args) {
    error(loc, format, std::forward<Args>(args)...);
    throw InputRejected{};
  }
  template <class... Args>
  Diagnostics& warning(Warning which, SourceLoc loc, Format<Args...> format, Args&&... args) {
    return reportWarning(which, loc, format, fmt::make_format_args(args...));
  }
  template <class... Args>
  Diagnostics& warning(SourceLoc loc, Format<Args...> format, Args&&... args) {
    return reportWarning(Warning::Unnamed, loc, format, fmt::make_format_args(args...));
  }
  // Attaches a note to the previous message. It is suppressed if that message was.
  template <class... Args>
  Diagnostics& note(SourceLoc loc, Format<Args...> format, Args&&... args) {
    return report(lastWasShown_, Severity::Note, loc, format, fmt::make_format_args(args...));
  }
  // What the interpreter finds in a running program.
  template <class... Args>
  Diagnostics& runtimeError(SourceLoc loc, Format<Args...> format, Args&&... args) {
    return report(true, Severity::RuntimeError, loc, format, fmt::make_format_args(args...));
  }
  template <class... Args>
  Diagnostics& leak(SourceLoc loc, Format<Args...> format, Args&&... args) {
    return report(true, Severity::Leak, loc, format, fmt::make_format_args(args...));
  }
  // An optimization remark: what `pass` did.
  template <class... Args>
  Diagnostics& remark(std::string_view pass, SourceLoc loc, Format<Args...> format,
                      Args&&... args) {
    return reportRemark(pass, false, loc, format, fmt::make_format_args(args...));
  }
  // A missed-optimization remark: what `pass` did not do, and why.
  template <class... Args>
  Diagnostics& missed(std::string_view pass, SourceLoc loc, Format<Args...> format,
                      Args&&... args) {
    return reportRemark(pass, true, loc, format, fmt::make_format_args(args...));
  }

  // A copy for another thread, with the same options and its own sink. `relay` later forwards that
  // sink's text to this one.
  Diagnostics divertedTo(Sink sink) const { return {files_, std::move(sink), options_}; }
  void relay(std::string_view text) const { sink_(text); }

  bool warns(Warning which, SourceLoc loc) const;
  // Whether a flag or a pragma has turned the warning off, or said that it is not an error.
  bool isRelaxed(Warning warning) const {
    return !options_.warnings || options_.warningSettings.isRelaxed(warning);
  }
  WarningSettings& warningSettings() { return options_.warningSettings; }
  unsigned errorCount() const { return errorCount_; }
  // The number of errors, not counting warnings that -Werror promoted.
  unsigned hardErrorCount() const { return errorCount_ - promotedCount_; }
  const SourceFiles& files() const { return files_; }

  // If set, called for every remark, whether or not a flag asks to print it.
  std::function<void(Remark)> onRemark;
  // Likewise, for each note that is attached to a remark.
  std::function<void(SourceLoc, std::string text)> onRemarkNote;

 private:
  enum class Severity : uint8_t { Error, Warning, Note, Remark, RuntimeError, Leak };

  void appendMessage(std::string& out, Severity severity, SourceLoc loc,
                     std::string_view message) const;
  void appendIncludeChain(std::string& out, SourceLoc loc);
  void appendMacroChain(std::string& out, SourceLoc loc) const;
  Diagnostics& reportWarning(Warning which, SourceLoc loc, fmt::string_view format,
                             fmt::format_args args);
  Diagnostics& reportRemark(std::string_view pass, bool isMissed, SourceLoc loc,
                            fmt::string_view format, fmt::format_args args);
  Diagnostics& report(bool shown, Severity severity, SourceLoc loc, fmt::string_view format,
                      fmt::format_args args);

  const SourceFiles& files_;
  Sink sink_;
  DiagnosticOptions options_;
  unsigned errorCount_ = 0;
  unsigned promotedCount_ = 0;
  bool lastWasShown_ = false;
  bool lastWasRemark_ = false;
  SourceLoc lastInclude_;  // The #include that the last message was inside.
};

}  // namespace dagcc
