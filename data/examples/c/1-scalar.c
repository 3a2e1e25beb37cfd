// Step 1: brighten an 8-bit image, one pixel at a time.
// Both buffers are 16-byte aligned, and count is a multiple of 128.

void brighten(unsigned char *dst, const unsigned char *src, int count, int amount)
{
    for (int i = 0; i < count; i++) {
        int sum = src[i] + amount;
        dst[i] = sum > 255 ? 255 : sum;
    }
}

// What Run does: brighten a random image of 1024x32 pixels.
// spuvis: run --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=32768 --reg 6=77
// spuvis: run --load 0x10000=random:32768 --dump 0x20000:32
