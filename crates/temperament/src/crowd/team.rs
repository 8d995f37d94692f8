//! Sharing work on the blocks out among threads. Each share is a run of blocks, with a worker of its own.

use super::block::Block;
use super::worker::Worker;

/// More shares than threads, so that a thread that finishes early takes on more.
const SHARES_PER_THREAD: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Team {
    #[cfg(feature = "rayon")]
    pub pool: Option<std::sync::Arc<rayon::ThreadPool>>,
    /// In the order of their shares.
    pub workers: Vec<Worker>,
}

impl Team {
    /// The worker for whatever is not shared out.
    pub(super) fn first(&mut self) -> &mut Worker {
        self.hire(1);
        &mut self.workers[0]
    }

    fn hire(&mut self, count: usize) {
        self.workers.resize_with(count.max(self.workers.len()), Worker::default);
    }

    fn threads(&self) -> usize {
        #[cfg(feature = "rayon")]
        if let Some(pool) = &self.pool {
            return pool.current_num_threads();
        }
        1
    }

    /// How many of these blocks make one share, or `None` where one thread does them all.
    pub(super) fn divide(&mut self, blocks: usize) -> Option<usize> {
        let threads = self.threads();
        (threads > 1 && blocks > 1).then(|| {
            self.hire(SHARES_PER_THREAD * threads);
            blocks.div_ceil(SHARES_PER_THREAD * threads)
        })
    }

    /// Runs `work` on every share.
    pub(super) fn run(&mut self, blocks: &mut [Block], work: impl Fn(&mut Worker, &mut [Block]) + Sync) {
        #[cfg(feature = "rayon")]
        if let (Some(share), Some(pool)) = (self.divide(blocks.len()), &self.pool) {
            use rayon::prelude::*;
            let shares = blocks.par_chunks_mut(share).zip(&mut self.workers).with_max_len(1);
            return pool.install(|| shares.for_each(|(blocks, worker)| work(worker, blocks)));
        }
        work(self.first(), blocks);
    }
}
