#include <stdio.h>
int main(void) {
  double metres = 9.46e15;
  int rounded = metres;  // error: conversion out of range: 9460000000000000 does not fit in a signed integer of 32 bits
  printf("%d\n", rounded);
}
