// Rewrites the start of a path, as -ffile-prefix-map asks, so that what a compiler writes does not
// depend on the directory in which it ran.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dagcc {

struct PathMap {
  std::string from, to;
};

// As in GCC, the last that matches wins.
inline std::string remapPath(std::string_view path, std::span<const PathMap> maps) {
  for (size_t i = maps.size(); i-- > 0;) {
    if (path.starts_with(maps[i].from))
      return maps[i].to + std::string(path.substr(maps[i].from.size()));
  }
  return std::string(path);
}

}  // namespace dagcc
