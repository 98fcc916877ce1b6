//! In a process of its own, since other tests would change the pool's statistics.

use heddle::*;

#[test]
fn dropped_memory_goes_back_to_the_pool_once() -> Result<()> {
    let queue = Queue::new(Device::try_default()?)?;
    let statistics = || queue.wait().and_then(|()| queue.device().statistics(MemoryKind::Device));
    let before = statistics()?.in_use;
    let mut kept = Vec::new();
    for round in 0..1000 {
        let mut buffer = Buffer::<u8>::zeroed(&queue, 1001, MemoryKind::Device)?;
        let mut graph = queue.capture(|| queue.fill(&mut buffer, round as u8))?;
        graph.launch(&queue)?;
        let view = Tensor::from_buffer(&queue, &buffer, &[1001])?.index(at![1000])?;
        if round % 100 == 0 {
            kept.push((buffer, graph, view));
        }
    }
    assert!(statistics()?.in_use >= before + 10 * 2002);
    assert_eq!(kept[2].2.item()?, Number::UInt(200));
    std::thread::spawn(|| drop(kept)).join().unwrap();
    assert_eq!(statistics()?.in_use, before);
    queue.device().trim()?;
    assert_eq!(statistics()?.cached, 0);
    Ok(())
}
