int main(void) {
  int *result;
  *result = 42;  // error: uninitialized value: this address depends on 'result'
}
