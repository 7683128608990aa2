// What -g adds to IR: nodes such as `!DILocation`, the attachments that refer to them, records of
// variables, and some module flags. A node that nothing refers to any more is in no part.
#include <algorithm>
#include <unordered_set>

#include "tools/diff/ir/entities.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

using NameSet = std::unordered_set<std::string_view>;

constexpr std::string_view kAttachments = "!dbg !DIAssignID !heapallocsite !srcloc";

bool isDebugNode(const std::vector<Token>& tokens) {
  if (tokens.size() < 4 || !tokens[0].text.starts_with('!')) return false;
  return tokens[tokens[2] == "distinct" ? 3 : 2].text.starts_with("!DI") ||
         std::ranges::any_of(tokens, [](const Token& token) {
           return token == "!\"Dwarf Version\"" || token == "!\"Debug Info Version\"" ||
                  token == "!\"debug-info-assignment-tracking\"";
         });
}

// The line must hold nothing else, so it has one parenthesis that is open to its end.
bool isRecordOfVariable(const std::vector<Token>& tokens) {
  const auto open = std::ranges::find(tokens, "(", &Token::text);
  if (open == tokens.begin() || open == tokens.end() ||
      !isAmong(open[-1].text, "#dbg_* @llvm.dbg.*") ||
      !std::all_of(tokens.begin(), open - 1, [](const Token& token) {
        return isAmong(token.text, "tail call void declare");
      }))
    return false;
  int depth = 0;
  const auto close = std::find_if(open, tokens.end(), [&](const Token& token) {
    return (depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0)) == 0;
  });
  return close != tokens.end() && std::all_of(close + 1, tokens.end(), [](const Token& token) {
           return isAmong(token.text, "#* !* ,");
         });
}

// Removes the debug nodes from a tuple, or else the attachments of such nodes, with their commas.
void dropReferences(std::vector<Token>& tokens, const NameSet& debugNodes) {
  const bool isTuple = tokens[0].text.starts_with('!');
  std::vector<Token> kept;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool isAttachment =
        !isTuple && !kept.empty() && i + 1 < tokens.size() && tokens[i].text[0] == '!' &&
        tokens[i + 1].text[0] == '!' &&
        (isAmong(tokens[i].text, kAttachments) || debugNodes.contains(tokens[i + 1].text));
    if (!isAttachment && !(isTuple && i > 1 && debugNodes.contains(tokens[i].text))) {
      kept.push_back(tokens[i]);
      continue;
    }
    i += isAttachment ? 1 : 0;
    if (kept.back() == ",") {
      kept.pop_back();
    } else if (i + 1 < tokens.size() && tokens[i + 1] == ",") {
      ++i;
    }
  }
  tokens = std::move(kept);
}

// `!7 = distinct !{!7}` is what is left of a loop's node that had only its source range.
bool isEmptyLoopNode(const std::vector<Token>& tokens) {
  return tokens.size() == 7 && tokens[2] == "distinct" && tokens[5].text == tokens[0].text;
}

}  // namespace

void dropDebugMetadata(std::vector<Entity>& entities) {
  NameSet debugNodes;
  for (const Entity& entity : entities) {
    if (isDebugNode(entity.head())) debugNodes.insert(entity.name());
  }
  std::erase_if(entities, [&](const Entity& entity) {
    const std::vector<Token>& head = entity.head();
    return entity.lines.size() == 1 &&
           (debugNodes.contains(entity.name()) || isRecordOfVariable(head) ||
            (head[0] == "source_filename" && head.size() == 3) ||
            isAmong(head[0].text, "!llvm.dbg.* !llvm.ident !llvm.commandline"));
  });
  NameSet loopNodes;
  for (Entity& entity : entities) {
    if (!entity.name().starts_with('!')) continue;
    const size_t before = entity.head().size();
    dropReferences(entity.lines[0].tokens, debugNodes);
    if (entity.head().size() != before && isEmptyLoopNode(entity.head()))
      loopNodes.insert(entity.name());
  }
  debugNodes.merge(loopNodes);
  for (Entity& entity : entities) {
    if (entity.name().starts_with('!')) continue;
    std::erase_if(entity.lines, [](const IrLine& line) {
      return line.depth != 0 && isRecordOfVariable(line.tokens);
    });
    for (IrLine& line : entity.lines) dropReferences(line.tokens, debugNodes);
  }
}

}  // namespace dagcc::diff
