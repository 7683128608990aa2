#error "<slave.h> is not supported: it is for the compute cores of Sunway's supercomputers, and dagcc targets core3"
