// The compute kernel of a core that has only a reader or a writer.
void kernel_main() {}
