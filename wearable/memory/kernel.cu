// Recall, Pearson correlation and top-k in one launch: one block of THREADS threads a query.
// THREADS (a power of two) and MOST_FEATURES come from the compiler's command line.

struct Candidate {
    double score;
    int index;
};

__device__ bool ahead(Candidate a, Candidate b) {
    return a.score > b.score || (a.score == b.score && a.index < b.index);
}

extern "C" __global__ void search(
    const short* cells,     // (memories, padded, levels, band)
    const short* patterns,  // (features, people): neighbouring threads read neighbouring people
    const double* sums,     // (people)
    const double* spreads,  // (people)
    const short* codes,     // (queries, features)
    short* recalled,        // out (queries, features)
    double* scores,         // scratch (queries, people)
    double* ranked,         // out (queries, k, 2): index and score, so that one copy fetches both
    int memories, int padded, int levels, int band, int features, int people, int k)
{
    __shared__ int y[MOST_FEATURES];
    __shared__ Candidate best[THREADS];
    const int thread = threadIdx.x, top = levels - 1;
    const long long query = blockIdx.x;
    codes += query * features;
    recalled += query * features;
    scores += query * people;
    ranked += query * k * 2;

    for (int f = thread; f < features; f += THREADS) {
        const int start = f - f % band, end = min(start + band, features);
        int value = memories ? 0 : codes[f];
        for (int dual = 0; dual < memories; dual++) {
            int least = top;
            for (int g = start; g < end; g++) {
                const int level = dual ? top - codes[g] : codes[g];
                const int row = (dual * padded + g) * levels + level;
                least = min(least, (int)cells[row * band + f - start]);
            }
            value += dual ? top - least : least;
        }
        y[f] = value;
        recalled[f] = (short)value;
    }
    __syncthreads();

    // Every thread reads the same word at once, which costs less than a reduction's barriers.
    long long total = 0, squares = 0;
    for (int f = 0; f < features; f++) {
        total += y[f];
        squares += y[f] * y[f];
    }
    const double spread = (double)(features * squares - total * total);
    for (int n = thread; n < people; n += THREADS) {
        int dot = 0;
        for (int f = 0; f < features; f++) dot += y[f] * patterns[(long long)f * people + n];
        const long long shared = (long long)features * dot - total * (long long)sums[n];
        scores[n] = (double)shared / sqrt(fmax(spread * spreads[n], 1.0));
    }

    // Each round finds the best candidate behind the last winner. A thread reads back only the
    // scores that it wrote itself.
    Candidate last = {2.0, -1};
    for (int place = 0; place < k; place++) {
        Candidate mine = {-2.0, people};
        for (int n = thread; n < people; n += THREADS) {
            const Candidate next = {scores[n], n};
            if (ahead(last, next) && ahead(next, mine)) mine = next;
        }
        best[thread] = mine;
        __syncthreads();
        for (int half = THREADS / 2; half > 0; half /= 2) {
            if (thread < half && ahead(best[thread + half], best[thread]))
                best[thread] = best[thread + half];
            __syncthreads();
        }
        last = best[0];
        if (thread == 0) {
            ranked[2 * place] = last.index;
            ranked[2 * place + 1] = last.score;
        }
        __syncthreads();
    }
}
