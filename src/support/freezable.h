// A table that threads may share while it is frozen. It can then be read, but not added to.
#pragma once

namespace dagcc {

// Thrown by an attempt to change a frozen table, before anything has changed.
struct TableIsFrozen {};

class Freezable {
 public:
  void setFrozen(bool isFrozen) { isFrozen_ = isFrozen; }
  void willChange() const {
    if (isFrozen_) throw TableIsFrozen();
  }

 private:
  bool isFrozen_ = false;
};

}  // namespace dagcc
