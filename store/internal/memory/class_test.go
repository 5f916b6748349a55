package memory

import "testing"

func TestEverySizeGetsTheSmallestClassThatHoldsIt(t *testing.T) {
	wantClass, wantBlock := 0, minBlock
	for size := range maxSharedBlock + 1 {
		class, block := classOf(size)
		if size > wantBlock {
			wantClass, wantBlock = wantClass+1, block
		}
		if class != wantClass || block != wantBlock || block < size {
			t.Fatalf("classOf(%d) = %d, %d; want %d, %d", size, class, block, wantClass, wantBlock)
		}
	}
	if wantClass != sharedClasses-1 {
		t.Errorf("the last shared class is %d, want %d", wantClass, sharedClasses-1)
	}
}

func TestBlocksWasteLittle(t *testing.T) {
	for size := minBlock + 1; size <= maxBlock; size = BlockSize(size) + 1 {
		block := BlockSize(size)
		if waste := block - size; waste < 0 || waste > max(fineStep-1, size>>stepsLog) {
			t.Fatalf("BlockSize(%d) = %d", size, block)
		}
		if BlockSize(block) != block {
			t.Fatalf("a block of %d bytes is not in its own class", block)
		}
		if block > maxSharedBlock && block%unitBytes != 0 {
			t.Fatalf("a block of %d bytes does not fill its page", block)
		}
	}
}

func TestPagesWasteLittleAndFitARef(t *testing.T) {
	for block := minBlock; block <= maxSharedBlock; block = BlockSize(block + 1) {
		for held := 0; held < 32*maxPage; held += unitBytes {
			size := pageSize(block, held)
			if slots := size / block; slots < 1 || slots > 1<<slotBits || size%unitBytes != 0 || size%block > size/16 {
				t.Fatalf("pageSize(%d, %d) = %d", block, held, size)
			}
		}
	}
}
